"""The methods of `Dictionary`, a family to a file. Each loads its feature only when it is called."""
