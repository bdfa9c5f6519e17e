// What the lexer and the parser make of a source.
//
// Everything is an array in the bd_front, and refers to the others by index. Index 0 of the tokens,
// nodes, locals and declarations is never used, so that 0 can mean none.
#ifndef BD_WGSL_SYNTAX_H
#define BD_WGSL_SYNTAX_H

#include "wgsl/value.h"
#include "wgsl/words.h"

#define BD_TOKEN_OF_KEYWORD(name, token) BD_TOKEN_##token,

typedef enum bd_token_kind {
    BD_KEYWORDS(BD_TOKEN_OF_KEYWORD) // A keyword's kind equals its word.
    BD_TOKEN_NAME,
    BD_TOKEN_LOCAL, // A name that the parser found to mean a parameter or a function's own declaration.
    BD_TOKEN_INTEGER,
    BD_TOKEN_REAL,
    BD_TOKEN_OPEN_PAREN,
    BD_TOKEN_OPEN_BRACKET,
    BD_TOKEN_OPEN_BRACE,
    BD_TOKEN_OPEN_TEMPLATE,
    BD_TOKEN_CLOSE_PAREN,
    BD_TOKEN_CLOSE_BRACKET,
    BD_TOKEN_CLOSE_BRACE,
    BD_TOKEN_CLOSE_TEMPLATE,
    BD_TOKEN_AT,
    BD_TOKEN_COLON,
    BD_TOKEN_COMMA,
    BD_TOKEN_DOT,
    BD_TOKEN_SEMICOLON,
    BD_TOKEN_ARROW,
    BD_TOKEN_ASSIGN,
    BD_TOKEN_COMPOUND_ASSIGN,
    BD_TOKEN_END,
    BD_TOKEN_BANG,
    BD_TOKEN_TILDE,
    // The binary operators, those of one precedence together. `++` and `--` are two tokens each.
    BD_TOKEN_STAR,
    BD_TOKEN_SLASH,
    BD_TOKEN_PERCENT,
    BD_TOKEN_PLUS,
    BD_TOKEN_MINUS,
    BD_TOKEN_SHIFT_LEFT,
    BD_TOKEN_SHIFT_RIGHT,
    BD_TOKEN_LESS,
    BD_TOKEN_GREATER,
    BD_TOKEN_LESS_EQUAL,
    BD_TOKEN_GREATER_EQUAL,
    BD_TOKEN_EQUAL,
    BD_TOKEN_NOT_EQUAL,
    BD_TOKEN_AND,
    BD_TOKEN_OR,
    BD_TOKEN_XOR,
    BD_TOKEN_AND_AND,
    BD_TOKEN_OR_OR,
    BD_TOKEN_KIND_COUNT
} bd_token_kind;

// `value` is a name's or keyword's symbol, a local's index, the index of the token that closes an
// opening bracket of any kind, and otherwise the token's size in bytes.
typedef struct bd_token {
    uint32_t kind : 8, offset : 24;
    uint32_t value;
} bd_token;

static inline bool bd_token_opens(bd_token token) {
    return token.kind >= BD_TOKEN_OPEN_PAREN && token.kind <= BD_TOKEN_OPEN_TEMPLATE;
}

// Indices from `first` up to, and without, `end`.
typedef struct bd_range {
    uint32_t first, end;
} bd_range;

typedef enum bd_node_kind {
    BD_NODE_LITERAL,
    BD_NODE_NAME,   // Operands: its template arguments.
    BD_NODE_CALL,   // Operands: a name, then the arguments. Its token is that name's.
    BD_NODE_UNARY,  // Its token is the operator,
    BD_NODE_BINARY, // as is this one's.
    BD_NODE_INDEX,  // Operands: the whole, then the index.
    BD_NODE_MEMBER, // Its token is the member's name or the swizzle.
} bd_node_kind;

// An expression or a type is a tree, named by the index of its root. Each node comes right after its
// last operand. A chain such as 1 + 1 + ... makes first operands nest to any depth, so walk those with
// a loop; the others nest only as deep as brackets do.
typedef struct bd_node {
    uint32_t kind : 8, token : 24;
    uint32_t operand; // The first, or 0.
    uint32_t next;    // The next operand of the node above, or 0.
} bd_node;

static inline uint32_t bd_count_operands(const bd_node *nodes, uint32_t first) {
    uint32_t count = 0;
    for (; first; first = nodes[first].next)
        count++;
    return count;
}

typedef struct bd_attribute {
    uint32_t word : 24; // Such as BD_WORD_location; 0 for an unknown extension's.
    uint32_t on_statement : 1;
    bd_range tokens; // From the `@`; the first argument is at tokens.first + 3.
    uint32_t argument_count;
    uint32_t arguments[3]; // Expressions, or tokens for @builtin, @interpolate and @diagnostic.
} bd_attribute;

// A struct's member or a function's parameter.
typedef struct bd_typed_name {
    bd_range tokens; // With its attributes, without the comma.
    bd_range attributes;
    uint32_t name; // A token.
    uint32_t type; // An expression.
} bd_typed_name;

// One mention of a name that is not a local.
typedef struct bd_use {
    uint32_t token : 24;
    uint32_t in_loop : 1;     // In the body, the condition or the update of a loop.
    uint32_t unreachable : 1; // It follows a jump in its block or in one around it.
    uint32_t called : 1;
    uint32_t assigned : 1;       // It, or a part of it, stands left of an assignment.
    uint32_t declaration : 24;   // 0 for a predeclared name.
    uint32_t argument_count : 8; // Of a call; 255 stands for that many or more.
} bd_use;

typedef enum bd_declaration_kind : uint8_t {
    BD_DECLARATION_VAR,
    BD_DECLARATION_CONST,
    BD_DECLARATION_OVERRIDE,
    BD_DECLARATION_ALIAS,
    BD_DECLARATION_STRUCT,
    BD_DECLARATION_FUNCTION,
    BD_DECLARATION_ASSERTION,
} bd_declaration_kind;

// A texture and a sampler that meet in a call. Each is a declaration, or BD_PARAMETER plus a position.
typedef uint64_t bd_pair;
#define BD_PARAMETER UINT32_C(0x80000000)

// The parts that only some kinds of declaration have stand apart, so that none pays for another's.
typedef struct bd_definition {
    bd_value value;         // What the name means in an expression. A var has only the type.
    uint32_t qualifiers[2]; // A var's address space and access mode, as expressions or 0.
    union {
        bd_binding *binding; // NULL for a var that the host does not feed.
        bd_override *override;
        struct bd_declaration *next_constant; // In the same function's body.
    };
} bd_definition;

typedef struct bd_routine {
    bd_range result_attributes;
    uint32_t body; // The token `{`.
    // In it or a function that it calls, or 0: a derivative, a `discard` and a barrier.
    uint32_t derives, discards, synchronizes;
    bd_range pairs;                        // In the front's `pairs`.
    uint32_t workgroup_bytes;              // What an entry point's var<workgroup> take, up to UINT32_MAX.
    struct bd_declaration *first_constant; // Of the consts and assertions in its body.
    bd_entry_point *entry_point;           // NULL if it is none.
} bd_routine;

typedef struct bd_declaration {
    bd_declaration_kind kind;
    uint8_t stage;   // An entry point's bd_stage, else 0.
    uint16_t space;  // A var's address space as a word, such as BD_WORD_uniform; 0 for a handle.
    uint8_t access;  // A var's bd_access.
    uint32_t name;   // A token; an assertion's is its keyword.
    uint32_t type;   // An expression; a function's return type. 0 if it is not written.
    bd_range tokens; // From the first attribute, with the closing `;` or `}`.
    bd_range attributes;
    bd_range uses;  // In source order, those in attributes and types too.
    bd_range needs; // In the front's `needs`: the declarations that it names, once each.
    union {
        bd_range fields; // A struct's members or a function's parameters, in the front's typed_names.
        struct {
            uint32_t initializer; // An expression, or 0.
            uint32_t equals;      // The token before it.
        };
    };
    union {
        bd_routine *routine;            // A function's.
        struct bd_structure *structure; // A struct's, once it is resolved.
        bd_definition *definition;      // Any other's.
    };
} bd_declaration;

typedef enum bd_local_kind { BD_LOCAL_PARAMETER, BD_LOCAL_LET, BD_LOCAL_VAR, BD_LOCAL_CONST } bd_local_kind;

typedef struct bd_local {
    uint32_t kind : 8, name : 24; // `name` is the token that declares it, which stays a BD_TOKEN_NAME.
    uint32_t shadowed, below;     // What the parser restores when its scope ends.
    union {
        uint32_t position;    // A parameter's, from 0.
        uint32_t initializer; // The first token of a let's.
        const bd_declaration *constant;
    };
} bd_local;

// An `enable`, `requires` or `diagnostic` directive.
typedef struct bd_directive {
    bd_range tokens; // With the `;`.
    bool late;       // It follows a declaration of another file, and must move to the top.
} bd_directive;

#endif
