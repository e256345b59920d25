"""From a corpus to the crop store and the folds. Every method starts here."""
