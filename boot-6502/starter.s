; STARTER: stands in for KERNEL on the fullest floppies, in one block.
;
; It loads ROGUE.SYSTEM for the sake of the expander, expands the kernel and starts that. The first
; piece of the compressed kernel fills this block, and the other is in ROGUE.SYSTEM.

        .include "hardware.inc"
        .include "kernel.inc"
        .import load_file, read_block, expand, expand_from, expand_to
        .import __STARTER_START__, __EXPANDER_START__, __EXPANDER_SIZE__
        .importzp system_names, boot_driver

STARTER         = __STARTER_START__
BOOT_COPY       = STARTER - 1024
        .assert BOOT_COPY = $1A00, lderror, "program.rs has this address"

        .segment "START"
        ldy #0
:       lda SYSTEM_START,y
        sta STARTER,y
        lda SYSTEM_START + 256,y
        sta STARTER + 256,y
        iny
        bne :-
        jmp moved

moved:  jsr start_motor
        ; The kernel repeats code of the boot blocks, which have changed themselves in memory.
        .repeat 2, number
        lda #number
        ldy #0
        ldx #>(BOOT_COPY + number * 512)
        jsr read_block
        .endrepeat
        ldx #system_names
        jsr load_file
        jsr start_motor
        ldy #0
        ldx #>__EXPANDER_SIZE__
@from:  lda SYSTEM_START,y
@to:    sta __EXPANDER_START__,y
        iny
        bne @from
        inc @from + 2
        inc @to + 2
        dex
        bne @from

        lda #>SYSTEM_START
        sta expand_to + 1
        lda #<first_piece
        ldx #>first_piece
@piece: sta expand_from
        stx expand_from + 1
        jsr expand
        lda second_piece
        ldx second_piece + 1
        bcs @piece
        ; The kernel expects the motor as the boot block leaves it.
        lda #0
        jsr set_motor
        jmp SYSTEM_START

start_motor:
        lda #MOTOR_ON - MOTOR_OFF
set_motor:
        ldx boot_driver
        bne :+
        eor device_unit
        and #<~SLOT_BITS
        eor device_unit
        tax
        lda MOTOR_OFF,x
:       rts

; `a2rogue` adds the rest.
second_piece    = *             ; its address, once ROGUE.SYSTEM is loaded
first_piece     = * + 2
