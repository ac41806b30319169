"""The files that a game was read from, which no save may replace."""

from ._recipe import Recipe


def words(recipe: Recipe) -> list[str]:
    """The game and its constants, as the command line would name them."""
    # Once a rule file has been read, only the game's name holds its path.
    game = recipe.name if recipe.origin == "source" else recipe.text
    return [game, *(literal for _, literal in recipe.settings)]
