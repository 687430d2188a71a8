; Unpacks a block of ROGUE.DATA, whose runs store/packing.rs describes.

        .importzp mos_args
        .export unpack_block
        .export expand_overlay := $3403 ; in boot-6502/expander.s

to              = mos_args + 1
from            = mos_args + 3
back            = mos_args + 5
bits            = mos_args + 7

NO_REPEAT       = 253
END             = 255

        .segment "CODE"
; Keeps the carry.
.macro next_byte
        ldy #0
        lda (from),y
        inc from
        bne :+
        inc from + 1
:
.endmacro

.macro next_bit
        asl bits
        bne :+
        jsr more_bits
:
.endmacro

; Leaves a number in A.
.macro number
        .local more, done
        lda #1
more:   next_bit
        bcc done
        next_bit
        rol
        bcc more
done:
.endmacro

; Adds Y to a pointer.
.macro advance pointer
        tya
        clc
        adc pointer
        sta pointer
        bcc :+
        inc pointer + 1
:
.endmacro

; Goes up to the code for the next block or the end. Returns with the carry set after the end.
.proc unpack
        lda #$80
        sta bits
run:    next_bit
        bcs repeats
        number
        tax
        ldy #0
literal:
        lda (from),y
        sta (to),y
        iny
        dex
        bne literal
        advance from
        advance to
        next_bit
        ldx #0
        bcs length
repeats:
        number
        cmp #NO_REPEAT
        bcc :+
        beq again
        cmp #END
        rts
:       sta high + 1
        next_byte
        ; Adding the complement takes away one more than the byte.
        eor #$FF
        sta low + 1
        ldx #1
length: stx longer + 1
        lda to
        clc
low:    adc #0
        sta back
        lda to + 1
high:   sbc #0
        tax
        inx
        stx back + 1
        number
longer: adc #0                  ; the carry is clear
        tax
        ldy #0
copy:   lda (back),y
        sta (to),y
        iny
        dex
        bne copy
        advance to
again:  jmp run
.endproc

; Leaves the first bit of the next byte in the carry, which is set on entry. Keeps A.
more_bits:
        tax
        next_byte
        rol
        sta bits
        txa
        rts

; Takes `from` in A and X, and `to` in Y and `mos_args`. Returns `to`, or 0 after the end.
unpack_block:
        sta from
        stx from + 1
        sty to
        lda mos_args
        sta to + 1
        jsr unpack
        lda to
        ldx to + 1
        bcc :+
        lda #0
        tax
:       rts
