#ifndef BD_TESTS_DOCS_REFERENCES_H
#define BD_TESTS_DOCS_REFERENCES_H

// Fails the test unless the page's links, pictures and headings exist, and so does every `bd_` or
// `BD_` name in its prose.
void check_references(const char *page);

#endif
