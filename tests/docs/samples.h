#ifndef BD_TESTS_DOCS_SAMPLES_H
#define BD_TESTS_DOCS_SAMPLES_H

// Follows the page from top to bottom in a scratch folder, as CONTRIBUTING.md describes, and fails
// the test at the first sample that is wrong or that nothing checks.
void check_samples(const char *page);

#endif
