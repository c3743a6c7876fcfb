"""What a model card takes from its authors, and how it joins a file that they wrote."""
