"""The one way in which dicegen uses other cores."""
