"""From a picture in pixels to the outline that is engraved."""
