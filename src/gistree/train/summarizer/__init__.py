"""Train the summariser: targets from labelled rows, the HSCM network, and its export."""
