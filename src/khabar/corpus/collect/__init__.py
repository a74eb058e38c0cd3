"""Articles from the web: feeds, sitemaps, section pages and single pages."""
