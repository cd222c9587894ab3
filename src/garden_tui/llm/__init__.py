"""Model back ends behind one small protocol. Nothing here runs unless the user chose a model."""
