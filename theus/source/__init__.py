"""Which files a repository has, their text, and why any was left out."""
