//! The expected model wrote the article.
