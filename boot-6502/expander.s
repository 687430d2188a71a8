; EXPANDER: undoes the dense compression of `host-tools/src/image/dense/`.
;
; On a full floppy, ROGUE.SYSTEM is this, its tables, the compressed program and some compressed
; overlays. It expands the program and starts it. For an overlay, the game reads the first blocks of the
; file to EXPANDER, afresh each time.

        .include "hardware.inc"
        .import __EXPANDER_START__, __EXPANDER_SIZE__
        .export expand, expand_from := from + 1, expand_to := to + 1

EXPANDER        = __EXPANDER_START__
; Where the game puts each block that is asked for.
BLOCK           = EXPANDER + __EXPANDER_SIZE__
; The most pages that the file can have up to the program's end. `a2rogue` checks that too.
PAGES           = $48
MOVED           = GLOBAL_PAGE - PAGES * 256
EXPANDED        = $4000
; What to add to an address in the first page, for its copy at $0800.
LOW_COPY        = $0800 - EXPANDER

; As in `dense/model.rs`: tokens, tables, and lists of recent operands.
END             = $C0
MORE            = $C1
BYTES           = $C2
AGAIN_LENGTH    = 0
OFFSET          = 3
BYTE_COUNT      = 6
CHOICE          = 8
OPCODE          = 16
DIFFERENCE      = 28
LISTS           = 4
TABLES          = DIFFERENCE + 3 * LISTS
LISTED          = 16
LIST_BITS       = (LISTS - 1) * LISTED
PLACE_BITS      = LISTS * LISTED - 1
FIRST_ADDRESS   = 2 * LISTED    ; from this place on, an operand has two bytes
; As in `dense/huffman.rs` and `program.rs`.
PLAIN           = $AB
SCRIPTS_SIZE    = 67
OVERLAY_BLOCKS  = 40

; The game gets these back as they were.
table           = $3A
bits            = $3C           ; those that are left of a byte, and then a 1
ZERO_PAGE_SIZE  = 3

recent_lows     = BLOCK - 2 * LISTS * LISTED
recent_highs    = BLOCK - LISTS * LISTED

; These replace code that only the start of the program needs.
request         = EXPANDER      ; a block of the overlays, counted from 1, or 0 for none
request_number  = EXPANDER + 1  ; its number on the volume
numbers_low     = start
numbers_high    = start + OVERLAY_BLOCKS

        .segment "EXPAND"
        clc
        bcc start
        jmp serve

start:  ldy #0
:       lda SYSTEM_START,y
        sta EXPANDER + LOW_COPY,y
        iny
        bne :-
        jmp moved + LOW_COPY
moved:  lda #>SYSTEM_START
        ldx #>MOVED
        ldy #PAGES
        jsr move + LOW_COPY
        .assert SYSTEM_START + PAGES * 256 <= MOVED, error
        lda #>MOVED
        ldx #>EXPANDER
        ldy #>__EXPANDER_SIZE__
        jsr move + LOW_COPY
        lda program
        sta from + 1
        lda program + 1
        clc
        adc #>MOVED
        sta from + 2
        jsr expand
        lda #>EXPANDED
        ldx #>SYSTEM_START
        ldy #>(GLOBAL_PAGE - EXPANDED)
        jsr move + LOW_COPY
        jmp SYSTEM_START

; Copies Y pages from page A to page X.
move:   sta @from + LOW_COPY + 2
        stx @to + LOW_COPY + 2
        ldx #0
@from:  lda $FF00,x
@to:    sta $FF00,x
        inx
        bne @from
        inc @from + LOW_COPY + 2
        inc @to + LOW_COPY + 2
        dey
        bne @from
        rts
        .assert * <= EXPANDER + 256, lderror, "only one page is copied"
        .assert * >= numbers_high + OVERLAY_BLOCKS, error

; The game calls this with the file's index in BLOCK and the place of a script in A, and then again
; with each block that is requested.
serve:  ldy cursor
        bne @resume
        sta cursor
        ldx #OVERLAY_BLOCKS
        ldy last_block
:       lda BLOCK,y
        sta numbers_low - 1,x
        lda BLOCK + 256,y
        sta numbers_high - 1,x
        dey
        dex
        bne :-

@stream:
        ldy cursor
        lda scripts + 1,y
        sta from + 1
        lda scripts + 2,y
        sta from + 2
        lda scripts + 3,y
        sta to + 2
        lda #0
        sta to + 1
        ldx scripts,y
        .repeat 4
        iny
        .endrepeat
        sty cursor
@ask:   stx wanted
        stx request
        lda numbers_low - 1,x
        sta request_number
        lda numbers_high - 1,x
        sta request_number + 1
        rts

@resume:
        ldx #ZERO_PAGE_SIZE
:       lda table - 1,x
        pha
        dex
        bne :-
        jsr expand
        ldx #0
:       pla
        sta table,x
        inx
        txa
        eor #ZERO_PAGE_SIZE
        bne :-
        bcc @stream
        sta from + 1
        lda #>BLOCK
        sta from + 2
        ldx wanted
        inx
        bne @ask                ; always

; Expands one piece of a stream. Returns with the carry set if there is another.
expand: lda #$80
        sta bits
fresh:  ldx #OPCODE
next:   jsr symbol
        cmp #END
        bcs token
        tay
        .repeat 2
        cmp #$80
        rol
        .endrepeat
        jsr put
        lda after,y
        pha
        and #$0F
        beq @whole
        tax
        jsr symbol
        cpx #CHOICE
        bcc :+
        jsr choose
:       jsr put
@whole: pla
        sec
        ror
        .repeat 3
        lsr
        .endrepeat
        tax
        .assert OPCODE = 16, error
        bne next                ; always

token:  sbc #BYTES
        bcs :+
        .assert MORE = END | 1, error
        lsr
        rts
:       beq @bytes
        ldx #AGAIN_LENGTH
        lsr
        bcs @length
        ldx #OFFSET
        jsr symbol
        sta @low + 1
        inx
        jsr symbol
        sta @high + 1
        inx
@length:
        jsr symbol
        tax
        lda to + 1
        clc
@low:   adc #0
        sta table
        lda to + 2
@high:  adc #0
        sta table + 1
        ldy #0
:       lda (table),y
        jsr put
        iny
        dex
        bne :-
        beq fresh

@bytes: ldx #BYTE_COUNT
        jsr symbol
        sta count
        inx
:       jsr symbol
        jsr put
        dec count
        bne :-
        jmp fresh

; Makes the operand of choice A, and moves it to the front of its list. Returns its last byte, which
; is still to be put.
choose: sta choice
        ; A branch is listed by its target.
        ldx to + 1
        and #LIST_BITS
        beq :+
        ldx #0
:       stx @origin + 1
        stx @base + 1
        lda choice
        and #PLACE_BITS
        tay
        lda recent_highs,y
        sta @high + 1
        lda recent_lows,y
        bit choice
        bmi @other
        bvc @chosen
        sta @base + 1
@other: lda choice
        .repeat 4
        lsr
        .endrepeat
        clc
        adc #DIFFERENCE - LISTS
        pha
        cmp #DIFFERENCE + LISTS + FIRST_ADDRESS / LISTED
        bcc :+
        adc #LISTS - 1
        tax
        jsr symbol
        sta @high + 1
:       pla
        tax
        jsr symbol
        clc
@base:  adc #0
        tax
        lda choice
        and #LIST_BITS
        ora #LISTED - 1
        tay
        txa
@chosen:
        pha
        tya
        and #LISTED - 1
        beq @front
        tax
:       lda recent_lows - 1,y
        sta recent_lows,y
        lda recent_highs - 1,y
        sta recent_highs,y
        dey
        dex
        bne :-
@front: pla
        sta recent_lows,y
        sec
@origin:
        sbc #0
        cpy #FIRST_ADDRESS
        bcc :+
        jsr put
@high:  lda #0
        sta recent_highs,y
:       rts

put:
to:     sta EXPANDED
        inc to + 1
        bne :+
        inc to + 2
:       rts

; Returns the next byte by table X, and keeps X.
symbol: lda highs,x
        beq take_byte
        sta table + 1
        lda lows,x
        sta table
        ldy #0
        lda (table),y
        ; A is the place in the record, if the code ends here.
@bit:   asl bits
        beq @empty
@got:   rol
        sec
        sbc (table),y
        iny
        cmp (table),y
        bcs @bit
        tay
        lda (table),y
        cmp #PLAIN
        beq take_byte
        rts
@empty: pha
        jsr take_byte
        rol
        sta bits
        pla
        jmp @got

; Keeps the carry.
take_byte:
from:   lda $FF00
        inc from + 1
        bne :+
        inc from + 2
:       rts

cursor: .byte 0                 ; in `scripts`
wanted: .byte 0
count:
choice: .byte 0

; `a2rogue` adds the rest.
program = *                     ; the offset of the compressed program in the file
last_block = program + 2        ; the block of the file that a request for OVERLAY_BLOCKS means
; Each overlay's streams, and then a 0. A stream is its first request, its address in BLOCK, and the page
; that it expands to.
scripts = last_block + 1
after   = scripts + SCRIPTS_SIZE ; for each opcode's symbol, 16 * the next opcode's table + its operand's
lows    = after + END           ; the address of each table's record, or 0 for plain bytes
highs   = lows + TABLES
