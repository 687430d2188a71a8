; Keeps copies of a program's blocks, so that it need not read them again: in auxiliary memory if
; the machine has 128K, and otherwise in the language card.
;
; Both calls have the parameters of a block call. The unit is ignored, and in place of the block
; comes the number of a copy.

CARD_COPIES     = 10            ; bank 1, and the start of bank 2, whose rest is the program's
AUX_COPIES      = 90
FIRST_AUX_PAGE  = $08
BLOCK_TICKS     = 50            ; that copying a block takes at least
READ_MAIN       = $C002         ; write; one more reads auxiliary memory instead
WRITE_MAIN      = $C004         ; likewise
NO_ROOM         = $48
NOT_KEPT        = $46

from_page       = buffer
to_page         = page_pointer
copy_number     = pointer

        .pushseg
        .segment "KERNEL_BSS"
room:           .res 1          ; CARD_COPIES or AUX_COPIES
is_kept:        .res AUX_COPIES ; the installer clears these

        .segment "PREPARE"
; A II+ has no switches. A IIe may have no card, or one whose 1K repeats.
find_aux:
        ldx #CARD_COPIES
        stx room
        stx AUX_TEST
        inx
        sta WRITE_MAIN + 1
        stx AUX_TEST
        inx
        stx AUX_TEST + $400
        sta WRITE_MAIN
        jsr read_aux_test
        cmp #CARD_COPIES + 1
        bne @done
        cmp AUX_TEST
        beq @done
        lda #AUX_COPIES
        sta room
@done:  rts
AUX_TEST = $1800
        .popseg

read_aux_test:
        sta READ_MAIN + 1
        lda AUX_TEST
        sta READ_MAIN
        rts

; Reset before the end leaves the copy unmade.
keep:   jsr take_copy
        lda #NO_ROOM
        bcs @done
        lda #0
        sta is_kept,x
        ldx #to_page
        jsr copy_pages
        ldx copy_number
        inc is_kept,x
@done:  rts

recall: jsr take_copy
        bcs @none
        lda is_kept,x
        bne :+
@none:  lda #NOT_KEPT
        rts
:       lda buffer
        sta to_page
        lda buffer + 1
        sta to_page + 1
        ldx #from_page
; Copies a block, and returns 0. The pointer at X goes through the copy.
copy_pages:
        lda copy_number
        asl
        bit room
        .assert AUX_COPIES & $40 && CARD_COPIES < $40, error
        bvc @in_card
        sta READ_MAIN + 1 - from_page,x
        .assert WRITE_MAIN - READ_MAIN = to_page - from_page, error
        adc #FIRST_AUX_PAGE
        bne @copy
@in_card:
        pha
        and #16
        eor #16
        lsr
        tay
        lda CARD_RAM,y
        lda CARD_RAM,y
        .assert CARD_RAM_BANK_1 = CARD_RAM + 8, error
        pla
        and #15
        ora #>CARD_BANKS
@copy:  sta 1,x
        ldy #0
        sty 0,x
        ; Both pages at once: the first by its address, and the second by the pointers.
        lda from_page
        sta @from + 1
        lda from_page + 1
        sta @from + 2
        lda to_page
        sta @to + 1
        lda to_page + 1
        sta @to + 2
        inc from_page + 1
        inc to_page + 1
@from:  lda $FFFF,y
@to:    sta $FFFF,y
        lda (from_page),y
        sta (to_page),y
        iny
        bne @from
        sta READ_MAIN - from_page,x
        lda #BLOCK_TICKS
        jsr count_ticks
        tya
        rts

; Returns the copy's number in X, with the carry set if there is no room for it.
take_copy:
        iny
        jsr take_buffer
        lda (pointer),y
        tax
        stx copy_number
        cpx room
        rts
