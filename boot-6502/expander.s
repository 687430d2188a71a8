; EXPANDER: undoes the dense compression of `host-tools/src/image/dense.rs`.
;
; On a full floppy, ROGUE.SYSTEM is this, its tables and the compressed program. It expands that
; and starts it. To expand an overlay, the game reads the first blocks of the file to EXPANDER.
; It uses no zero page, and a copy of it can be run only once.

        .include "hardware.inc"
        .import __EXPANDER_START__, __EXPANDER_SIZE__

EXPANDER        = __EXPANDER_START__
; The most pages that the file can have. `a2rogue` checks that too.
PAGES           = $48
MOVED           = GLOBAL_PAGE - PAGES * 256
EXPANDED        = $4000
; What to add to an address in the first page, for its copy at $0800.
LOW             = $0800 - EXPANDER

ESCAPE          = $F2
REPEAT          = 4             ; the first of its three tables
FIRST_ADDRESS   = 12            ; from this table on, an operand has two bytes
TABLES          = 16
LENGTHS         = 144

        .segment "EXPAND"
        clc
        bcc start
; The game calls this with the address of the compressed overlay in A and X.
        sta from + 1
        txa
        ldx #>SYSTEM_START
        jmp expand

start:  ldy #0
:       lda SYSTEM_START,y
        sta EXPANDER + LOW,y
        iny
        bne :-
        jmp moved + LOW
moved:  lda #>SYSTEM_START
        ldx #>MOVED
        ldy #PAGES
        jsr move + LOW
        .assert SYSTEM_START + PAGES * 256 <= MOVED, error
        lda #>MOVED
        ldx #>EXPANDER
        ldy #>__EXPANDER_SIZE__
        jsr move + LOW
        lda program
        sta from + 1
        lda program + 1
        clc
        adc #>MOVED
        ldx #>EXPANDED
        jsr expand
        lda #>EXPANDED
        ldx #>SYSTEM_START
        ldy #>(GLOBAL_PAGE - EXPANDED)
        jsr move + LOW
        jmp SYSTEM_START

; Copies Y pages from page A to page X.
move:   sta @from + LOW + 2
        stx @to + LOW + 2
        ldx #0
@from:  lda $FF00,x
@to:    sta $FF00,x
        inx
        bne @from
        inc @from + LOW + 2
        inc @to + LOW + 2
        dey
        bne @from
done:   rts
        .assert * <= EXPANDER + 256, lderror, "only one page is copied"

; Expands from page A, where `from` has the low byte, to page X.
expand: sta from + 2
        stx to + 2
usual:  ldx #0
next:   jsr symbol
        cmp #ESCAPE
        beq escape
opcode: jsr put
        tay
        lda after,y
        pha
        and #$0F
        beq @whole
        tax
        cpx #FIRST_ADDRESS
        bcc @last
        jsr put_symbol
        inx
@last:  jsr put_symbol
@whole: pla
        .repeat 4
        lsr
        .endrepeat
        tax
        bpl next

escape: ldx #REPEAT
        jsr symbol
        tay
        beq done
        lda #ESCAPE
        dey
        beq opcode
        sty @count + 1
        ; Adding the complement takes away one more than the number.
        inx
        jsr symbol
        eor #$FF
        clc
        adc to + 1
        sta @back + 1
        php
        inx
        jsr symbol
        eor #$FF
        plp
        adc to + 2
        sta @back + 2
        ldy #$FF
@copy:  iny
@back:  lda $FFFF,y
        jsr put
@count: cpy #0
        bne @copy
        beq usual

put_symbol:
        jsr symbol
put:
to:     sta $FF00
        inc to + 1
        bne :+
        inc to + 2
:       rts

; Returns the next byte by table X, and keeps X.
symbol: ldy starts,x
        beq take_byte
        lda lows,x
        sta @list + 1
        lda highs,x
        clc
        adc #>EXPANDER
        sta @list + 2
        lda #0
        ; A counts from the first code of this length.
@bit:   asl bits
        bne @got
        pha
        jsr take_byte
        rol
        sta bits
        pla
@got:   rol
        iny
        sec
        sbc counts - 2,y
        bcs @bit
        adc ends - 2,y
        tay
@list:  lda $FFFF,y
        rts

; Keeps the carry.
take_byte:
from:   lda $FF00
        inc from + 1
        bne :+
        inc from + 2
:       rts

; Those that are left of a byte, and then a 1.
bits:   .byte $80

; `a2rogue` adds the rest. Offsets count from the start of the file.
program = *                     ; the offset of the compressed program
after   = program + 2           ; for each opcode, 16 * the next opcode's table + its operand's
starts  = after + 256           ; for each table, 1 + its place in `counts` and `ends`, or 0 for plain bytes
lows    = starts + TABLES       ; the offset of its bytes, which are in the order of their codes
highs   = lows + TABLES
counts  = highs + TABLES        ; for each length from 1, how many codes have it
ends    = counts + LENGTHS      ; and how many are no longer
