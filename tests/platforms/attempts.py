"""What the models of Blackboard and Brightspace share: a course that keeps every attempt."""

from collections import defaultdict

from tests.platforms.made_up import clock


class Course:
    def __init__(self, people):
        self.people, self.assignments, self.clock = list(people), {}, clock()

    def join(self, person):
        self.people.append(person)

    def drop(self, person):
        self.people.remove(person)


class Assignment:
    def __init__(self, course, title, maximum):
        self.course, self.title, self.maximum = course, title, maximum
        self.number = 7788 + len(course.assignments)
        self.attempts, self.marks, self.feedback = [], {}, defaultdict(dict)

    def submit(self, person, files, late=False):
        """Neither the download nor the export says who was late."""
        self.attempts.append((person, next(self.course.clock), files))

    def enrolled_attempts(self):
        return [attempt for attempt in self.attempts if attempt[0] in self.course.people]
