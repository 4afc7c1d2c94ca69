"""Reading text the way a person does: one normaliser, one number tokeniser, one regex front."""
