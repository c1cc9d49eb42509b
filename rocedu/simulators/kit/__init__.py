"""What the simulators share: shapes, two ways to draw them, panels and the widget. Not public."""
