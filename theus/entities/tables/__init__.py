"""Tables, the models that stand for them, and the code that uses either."""
