//! Destinations, behind one interface.
