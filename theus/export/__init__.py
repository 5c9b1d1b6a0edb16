"""Write a graph for other tools. To add a format, write a file here and name it in `formats`."""
