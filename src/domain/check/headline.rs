//! The numbers of the headline are in the body.
