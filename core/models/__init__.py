"""The networks behind one interface, and the file that they are saved in."""
