//! Who wrote which part of an article.
