// The least that any process costs which links what `bindery` links.
int main(void) {
    return 0;
}
