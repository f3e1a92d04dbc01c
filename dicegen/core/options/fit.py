"""The option that decides whether a die or its marks give way."""

from dicegen.core.options.declare import choice, option_group


@option_group
class FitOptions:
    """fitting marks"""

    fit: str | None = choice(
        ("keep", "strict"),
        "keep the die's size and report detail that is finer than the profile, or grow the die "
        "until there is none (default: keep; strict with --order and for sls and metal)",
    )
