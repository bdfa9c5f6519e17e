bindery_library(wgsl
  SOURCES
    front.c report.c module.c
    compose.c condition.c amend.c
    words.c unicode.c lexer.c
    parse_declaration.c parse_attribute.c parse_statement.c parse_expression.c extensions.c
    types.c literal.c convert.c evaluate.c specifier.c
    construct.c access.c operators.c builtins.c packing.c
    bind.c resolve.c reflect.c entry_point.c usage.c
    edit.c translate.c wgpu_27.c hazards.c
    review.c review_limits.c review_uniformity.c
    path.c comment.c vertex.c expression.c
    batch.c batch_trace.c batch_write.c
  PRIVATE $<$<BOOL:${UNIX}>:m>)
