; Start-up, which runs once from the hi-res page, and what follows Reset or a panic.

        .include "startup.inc"
        .import main, start_blitter
        .export mos_panic, prodos_quit, launch_scratch
        .import __GAME_RUN__, __BSS_RUN__
        .import __HARDWARE_LOAD__, __PAGE_2_START__, __PAGE_2_LAST__
        .import __CODE_LOW_LOAD__, __LOW_START__, __LOW_LAST__

HIRES_END       = $4000
launch_scratch  = HIRES_END - 512
launched_path   = launch_scratch + 256
PATH_SIZE       = 65

        .segment "ENTRY"
        take_over

        ; Most of the resident code was loaded in place. Its end fills the hi-res page.
        ldx #0
        jsr move
        ldy #PATH_SIZE - 1
:       lda SYSTEM_PATH,y
        sta launched_path,y
        dey
        bpl :-
        .assert __FRONT_LAST__ <= launch_scratch, lderror, "start-up leaves no room for its scratch"
:       jsr move
        cpx #MOVES_SIZE
        bne :-

        ; The variables start in the last page of the code.
        lda #0
        ldx #<__BSS_RUN__
:       sta __BSS_RUN__ & $FF00,x
        inx
        bne :-
        ; Some of the game's fields are in zero page.
:       sta $00,x
        inx
        bne :-
        clear_variables (__BSS_RUN__ + 256)
        prepare_iigs
        lda #<restart
        sta RESET_HANDLER
        lda #>restart
        sta RESET_HANDLER + 1
        eor #$A5
        sta RESET_CHECK
        bit SHOW_TEXT
        bit KEY_STROBE
        jmp restart

        define_move
moves:  high_move
        .addr __HARDWARE_LOAD__, __PAGE_2_START__, __PAGE_2_LAST__ - __PAGE_2_START__
        .addr __CODE_LOW_LOAD__, __LOW_START__, __LOW_LAST__ - __LOW_START__
MOVES_SIZE = * - moves

        .segment "CODE_LOW"     ; empty until functions are moved there

        .segment "PADDING"
; What the resident code and the variables can still grow by. `make engine` prints it.
        .export free_memory := __GAME_RUN__ - * + GLOBAL_PAGE - __HIGH_LAST__

        .segment "CODE"
; Reset also undoes the speed and some of the screen's switches.
restart:
        sei
        ldx #$FF
        txs
        jsr slow_down
        bit SHOW_PAGE_1
        bit SHOW_MIXED
        bit SHOW_HIRES
        bit DOUBLE_HIRES_OFF
        jsr start_blitter
        jmp main

        define_speed_and_quit

mos_panic:
        show_panic
