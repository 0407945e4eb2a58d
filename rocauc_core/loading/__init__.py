"""From files and the user's choices to a review. The app and the command both come this way."""
