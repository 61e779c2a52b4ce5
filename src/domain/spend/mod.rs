//! Prices and caps.
