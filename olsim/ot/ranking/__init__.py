"""From ERCs to hierarchies: RCD and its biases, bases, the join and typology."""
