"""The mistakes that can be made in any exercise, and that no table of results describes."""

from rocedu.checking.specs import Signature
from rocedu.i18n import N_

PRINTS = Signature(
    N_("prints and returns nothing"),
    N_("`print` shows a result, but does not give it to other code. Where is the `return`?"),
)
NO_RETURN = Signature(
    N_("returns nothing"), N_("Does the function reach a `return` in every case?")
)
BORROWS = Signature(
    N_("uses the notebook's variables"),
    N_(
        "The function reads a global variable, which does not change with the input. Can you "
        "get everything that it needs from its arguments?"
    ),
)
OVERWRITTEN = Signature(
    N_("a value in place of the function"),
    N_(
        "Did a variable take the function's name? Rename that variable, then run the cell "
        "that defines the function again."
    ),
)
LIBRARY = Signature(
    N_("calls a forbidden library"), N_("Can you calculate the result from its definition?")
)
QUADRATIC = Signature(
    N_("quadratic time"),
    N_(
        "The work grows with the square of the number of rows, as when each patient is "
        "compared with all the others. What does a single sort tell you about every pair?"
    ),
)
FORGOTTEN_RAISE = Signature(
    N_("the placeholder left in"),
    N_("Python stops at `raise NotImplementedError()`. Can you delete that line?"),
)
SYNTAX_ERROR = Signature(
    N_("a syntax error"),
    N_("Python runs no line of a cell that it cannot read. Can you fix it and run it again?"),
)
A_DICTIONARY = Signature(
    N_("a dictionary returned"), N_("Can you return the values themselves, without their names?")
)
TEXT = Signature(
    N_("text for a number"), N_("Formatting turns a number into text. Can you return the number?")
)
EXTRAS = Signature(
    N_("more than was asked for"),
    N_("You return more values than the exercise asks for. Can you return only those?"),
    undo="extras",
    sign="extras",
)
A_LIST = Signature(
    N_("a list for a number"),
    N_("You return many values. Which one number should be made from them?"),
)
PERCENTAGE = Signature(
    N_("a percentage"),
    N_("The result is 100 times too large. Should it go from 0 to 100, or from 0 to 1?"),
    undo="percentage",
)
ROUNDED = Signature(
    N_("a rounded result"),
    N_("The result is close, but rounded. Can you round only when you print?"),
    undo="rounded",
)
UNUSED = Signature(
    N_("an argument not used"), N_("The result depends on every argument. Where do you need it?")
)
DIVISION_BY_ZERO = Signature(
    N_("a division by zero"),
    N_("It fails only where it divides by zero. What should the result be there?"),
)
RETURN_IN_LOOP = Signature(
    N_("return inside the loop"),
    N_("The function returns in the loop's first iteration. How far is `return` indented?"),
    sign="first pass",
)
UNSORTED_SEARCH = Signature(
    N_("searchsorted on unsorted scores"),
    N_("`searchsorted` needs its first argument in ascending order. Did you sort it?"),
    sign="unsorted search",
)

# Told by how a result relates to the right one.
COMPLEMENT = Signature(
    N_("a complement"), N_("You have `x` in place of `1 - x`, or the reverse. Which share is it?")
)
SIGN = Signature(N_("a wrong sign"), N_("Look at each `+` and `-`. What is subtracted from what?"))
UPSIDE_DOWN = Signature(
    N_("the fraction upside down"), N_("Numerator and denominator are swapped. Which is on top?")
)
DENOMINATOR = Signature(
    N_("the wrong denominator"), N_("You divide by the wrong number. What should it be?")
)
CONSTANT_FACTOR = Signature(
    N_("off by a constant factor"),
    N_("The results are too large or too small by the same factor. Which constant is wrong?"),
)
CONSTANT_TERM = Signature(
    N_("off by a constant"),
    N_("The results are wrong by the same amount. What do you add, or start the sum from?"),
)

# Told by what all the failing inputs have in common.
TIES = Signature(
    N_("ties handled wrongly"),
    N_("It fails only when scores are tied. What does the exercise say about equal scores?"),
)
AT_THE_THRESHOLD = Signature(
    N_("a score equal to t miscounted"),
    N_("A score equal to `t` is flagged. Does every comparison in your code agree?"),
)
ASSUMES_UNIT = Signature(
    N_("assumes scores within 0 to 1"),
    N_("A score can be any real number. Where does your code assume that it is from 0 to 1?"),
)
MERGES_CLOSE = Signature(
    N_("close scores taken as equal"),
    N_("Scores that differ only slightly are still different. Do you round, or use a tolerance?"),
)
GENERAL = (
    *(PRINTS, NO_RETURN, BORROWS, OVERWRITTEN, LIBRARY, QUADRATIC, FORGOTTEN_RAISE, SYNTAX_ERROR),
    *(A_DICTIONARY, TEXT, EXTRAS, RETURN_IN_LOOP, UNSORTED_SEARCH),
    *(A_LIST, PERCENTAGE, ROUNDED, UNUSED, DIVISION_BY_ZERO),
    *(COMPLEMENT, SIGN, UPSIDE_DOWN, DENOMINATOR, CONSTANT_FACTOR, CONSTANT_TERM),
    *(TIES, AT_THE_THRESHOLD, ASSUMES_UNIT, MERGES_CLOSE),
)
