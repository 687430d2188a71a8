; KERNEL: stands in for ProDOS. It moves into the language card, starts the first
; *.SYSTEM file, and answers READ_BLOCK, WRITE_BLOCK, GET_PREFIX, QUIT and five calls of its own.

        .include "hardware.inc"
        .include "kernel.inc"
        .import read_root, load_file, directory
        .importzp system_names, boot_head, boot_driver
        .import floppy_prepare, floppy_start, floppy_read, floppy_write, floppy_sense
        .import floppy_head, count_ticks
        .export call
        .import __KERNEL_TIMED_LOAD__, __KERNEL_TIMED_RUN__
        .import __GLOBALS_LOAD__, __GLOBALS_SIZE__

BAD_CALL        = $01
BAD_COUNT       = $04
NO_DEVICE       = $28

volume_name     = directory + 4
last_unit       = GLOBAL_PAGE + $30     ; DEVNUM
units           = GLOBAL_PAGE + $32     ; DEVLST, after DEVCNT, which is 0 for one unit

CARD_CODE       = $F800
NMI_VECTOR      = $FFFA
RESET_VECTOR    = $FFFC
IRQ_VECTOR      = $FFFE

; Block firmware may use these; ProDOS gives them back to its caller unchanged.
FIRMWARE_ZP     = $40
FIRMWARE_ZP_SIZE = 16

        .segment "KERNEL_BSS"
call:           .res 1
driver:         .res 2
saved_zp:       .res FIRMWARE_ZP_SIZE
prefix:         .res 18

        .segment "INSTALL"
        ldy #0
@global:
        lda #0
        cpy #<enter
        bcc :+
        cpy #<(enter + __GLOBALS_SIZE__)
        bcs :+
        lda __GLOBALS_LOAD__ - <enter,y
:       sta GLOBAL_PAGE,y
        iny
        bne @global
        ldx #ENTRIES_SIZE - 1
:       lda entries,x
        sta GLOBAL_PAGE,x
        dex
        bpl :-

        ; A II+ keeps its language card switched in through Reset, so the vectors go first.
        bit CARD_WRITE
        bit CARD_WRITE
        ldx #5
:       lda vectors,x
        sta NMI_VECTOR,x
        dex
        bpl :-

        bit CARD_RAM
        bit CARD_RAM
        ldx #0
@probe: stx __KERNEL_TIMED_RUN__
        cpx __KERNEL_TIMED_RUN__
        bne no_card
        dex
        cpx #$FE
        bne @probe
        beq install

no_card:
        bit CARD_ROM
        ldx #0
        .scope no_memory
        jsr show_message
:       jmp :-
        .include "message.inc"
messages:
        .asciiz "THIS DISK NEEDS 64K OF MEMORY"
        .endscope

install:
        ; Downwards, a page at a time, from just below the vectors.
        ldx #>(NMI_VECTOR - CARD_CODE) + 1
        ldy #<NMI_VECTOR
copy:   dey
from:   lda __KERNEL_TIMED_LOAD__ + (NMI_VECTOR & $FF00) - CARD_CODE,y
to:     sta NMI_VECTOR & $FF00,y
        tya
        bne copy
        dec from + 2
        dec to + 2
        dex
        bne copy
        .assert __KERNEL_TIMED_RUN__ = CARD_CODE, lderror, "the code has moved"

        ldx #<(AUX_COPIES - 1)
:       sta is_kept,x
        dex
        bpl :-

        jsr find_aux
        lda device_unit
        sta last_unit
        sta units
        lda boot_driver
        sta driver
        lda boot_driver + 1
        sta driver + 1

        ; The boot block leaves the root's first block behind, unless it had to look further.
        lda driver
        bne :+
        lda units
        jsr floppy_prepare
        ldx slot
        lda MOTOR_ON,x
:       lda directory
        ora directory + 1
        beq :+
        jsr read_root
:       lda volume_name
        and #$0F
        tax
        lda #'/'
        sta prefix + 1
        sta prefix + 2,x
        txa
        clc
        adc #2
        sta prefix
:       lda volume_name,x
        sta prefix + 1,x
        dex
        bne :-
        jmp start_system

vectors:
        .addr ignore_interrupt, reset_in_card, ignore_interrupt

; The start of the global page.
entries:
        jmp enter
        .res 3
        rts                     ; no clock
ENTRIES_SIZE = * - entries

        .segment "GLOBALS"
enter:  php
        sei
        bit CARD_RAM
        bit CARD_RAM
        jmp dispatch
; Like ProDOS: A is the error or 0, and sets Z and the carry.
leave:  bit CARD_ROM
        plp
        cmp #1
        ora #0
        rts

        .assert * <= $BF58, lderror, "code runs into the memory bitmap"
        .res $BF58 - $BF40 - (* - enter)
        .byte %11001111         ; in use: zero page, stack, text page and this page
        .res 22
        .byte %00000001

reset_in_card:
        bit CARD_ROM
        jmp (RESET_VECTOR)
; Jumps to `pointer` with the ROM switched in.
leave_for_good:
        bit CARD_ROM
        jmp (pointer)

        .segment "KERNEL"
; Runs from the card, because the file loads over the installer.
start_system:
        ldx #system_names
        jsr load_file
        lda driver
        bne :+
        lda boot_head
        sta floppy_head
        jsr floppy_start
:       lda #<SYSTEM_START
        ldx #>SYSTEM_START
jump_out:
        sta pointer
        stx pointer + 1
        ldx #$FF
        txs
        jmp leave_for_good

ignore_interrupt:
        rti

; The caller's JSR is followed by the call number and the address of the parameters.
dispatch:
        cld
        txa
        pha
        tya
        pha
        tsx
        lda $0104,x
        sta buffer
        clc
        adc #3
        sta $0104,x
        lda $0105,x
        sta buffer + 1
        adc #0
        sta $0105,x
        ldy #1
        lda (buffer),y
        sta call
        iny
        lda (buffer),y
        sta pointer
        iny
        lda (buffer),y
        sta pointer + 1
        jsr answer
        sta call
        pla
        tay
        pla
        tax
        lda call
        jmp leave

; Carries out `call` with the parameters at `pointer`, and returns the error or 0.
answer: ldx #CALLS - 1
        lda call
:       cmp calls,x
        beq @known
        dex
        bpl :-
        lda #BAD_CALL
        rts
@known: ldy #0
        lda (pointer),y
        cmp parameter_counts,x
        beq :+
        lda #BAD_COUNT
        rts
:       iny
        lda handlers_high,x
        pha
        lda handlers_low,x
        pha
        rts

.define HANDLERS transfer - 1, transfer - 1, get_prefix - 1, quit - 1, keep - 1, recall - 1, transfer - 1, transfer - 1, transfer - 1
calls:  .byte READ_BLOCK, WRITE_BLOCK, GET_PREFIX, QUIT, KEEP_BLOCK, RECALL_BLOCK, READ_AHEAD, SENSE_NOTCH, READ_IDLY
CALLS = * - calls
parameter_counts:
        .byte 3, 3, 1, 4, 3, 3, 3, 3, 3
handlers_low:
        .lobytes HANDLERS
handlers_high:
        .hibytes HANDLERS

; Copies the two parameter bytes at offset Y to `buffer`.
take_buffer:
        lda (pointer),y
        sta buffer
        iny
        lda (pointer),y
        sta buffer + 1
        iny
        rts

get_prefix:
        jsr take_buffer
        ldy prefix
:       lda prefix,y
        sta (buffer),y
        dey
        bpl :-
        lda #0
        rts

; Parameters: unit, buffer, block.
transfer:
        lda (pointer),y
        and #$F0
        cmp units
        beq :+
        lda #NO_DEVICE
        rts
:       iny
        jsr take_buffer
        lda (pointer),y
        tax
        iny
        lda (pointer),y
        stx block
        sta block + 1
        lda call
        ldx driver
        bne device_transfer
        lsr
        bcs :+
        jmp floppy_read
:       cmp #SENSE_NOTCH / 2
        beq :+
        jmp floppy_write
:       jmp floppy_sense

device_transfer:
        cmp #READ_AHEAD
        bcc :+
        lda #BAD_CALL
        rts
:       ldx #FIRMWARE_ZP_SIZE - 1
:       lda FIRMWARE_ZP,x
        sta saved_zp,x
        dex
        bpl :-
        lda call
        sec
        sbc #READ_BLOCK - DEVICE_READ
        sta device_command
        lda units
        sta device_unit
        ldx #1
:       lda buffer,x
        sta device_buffer,x
        lda block,x
        sta device_block,x
        dex
        bpl :-
        jsr @firmware
        bcs :+
        lda #0
:       ldx #FIRMWARE_ZP_SIZE - 1
:       ldy saved_zp,x
        sty FIRMWARE_ZP,x
        dex
        bpl :-
        rts
@firmware:
        jmp (driver)
        .assert <driver <> $FF, lderror, "JMP (driver) would wrap within its page"

        .include "keep.inc"

quit:   ldx #0
        jsr show_message
        bit KEY_STROBE
:       bit KEYBOARD
        bpl :-
        bit KEY_STROBE
        lda #0
        ldx driver + 1
        jmp jump_out

        .include "message.inc"
messages:
        .asciiz "PRESS A KEY TO RESTART"
