"""What holds a die while it is printed or cast."""
