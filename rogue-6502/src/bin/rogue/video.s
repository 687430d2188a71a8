; The tile blitter. It remembers what each cell shows, and draws only the lines that can differ.

        .include "hardware.inc"
        .export draw_tile, draw_row, draw_badge, forget_tiles
        .export select_card, select_rom, tiles, card_tiles

HIRES_PAGE      = $2000
LINE_STEP       = $0400         ; between the eight lines of a text row
LOWER_HALF      = $80           ; from a tile's first line to its ninth
TILE_COUNT      = 128
MAIN_BYTES      = 8             ; of each tile, that are not in the language card
COLUMNS         = 20
ROWS            = 10
; These are as in machine.rs.
DIM             = $80
NO_TILE         = TILE_COUNT - 1

        .segment "TILES"
; Byte n of every tile lies together, so the tile's number is the only index.
tiles:  .res TILE_COUNT * MAIN_BYTES
        .segment "CARD_TILES"
card_tiles:
        .res TILE_COUNT * (32 - MAIN_BYTES)

        .segment "BSS"
shown:  .res COLUMNS * ROWS

        .segment "ZEROPAGE"
; The pages of the upper eight lines of a row of tiles. The low bytes stay 0.
lines:  .res 2 * 8
; The row that those are for, where it starts in them, and its part of `shown`.
row:    .res 1
third:  .res 1
shown_row:
        .res 2
; The bits of a tile's number that no speck has.
not_speck:
        .res 1

        .importzp mos_args
count   = mos_args              ; the fourth byte of the arguments
tile    = mos_args + 5
old     = mos_args + 1
column  = mos_args + 2
wanted  = mos_args + 6

; Loads a byte of tile X.
.macro fetch byte
    .if byte < MAIN_BYTES
        lda tiles + (byte) * TILE_COUNT,x
    .else
        lda card_tiles + (byte - MAIN_BYTES) * TILE_COUNT,x
    .endif
.endmacro

; Fills a byte of every other line from `line`: from byte `first` of tile X on, or else with A.
.macro strip line, first
    .repeat 4, n
      .ifnblank first
        fetch first + 2 * line + 4 * n
      .endif
        sta (lines + 2 * line + 4 * n),y
    .endrepeat
.endmacro

; Moves Y between the upper and the lower half of a tile.
.macro down
        tya
        eor #LOWER_HALF
        tay
.endmacro

; Draws every other line of tile X, from `line`. It leaves Y in the other half.
.macro copy line
        strip line, 0
        iny
        strip line, 1
        down
        strip line, 17
        dey
        strip line, 16
.endmacro

        .segment "CODE"
; Must be called before any drawing. A is the last tile that is a speck: 0, 1 or 3.
forget_tiles:
        eor #NO_TILE
        sta not_speck
        ldx #COLUMNS * ROWS
        lda #NO_TILE
:       sta shown - 1,x
        dex
        bne :-
        txa
        ldx #2 * 8 - 1
:       sta lines,x
        dex
        bpl :-
        stx row
; Must be called after any call of the kernel, which puts the ROM back.
select_card:
        bit CARD_RAM
        bit CARD_RAM
        rts

select_rom:
        bit CARD_ROM
        rts

; Points `lines`, `third` and `shown_row` at row Y.
aim:    cpy row
        beq @done
        sty row
        lda thirds,y
        sta third
        lda shown_lows,y
        sta shown_row
        lda shown_highs,y
        sta shown_row + 1
        tya
        and #3
        ora #>HIRES_PAGE
        clc
        sta lines + 1
    .repeat 7, n
        adc #>LINE_STEP
        sta lines + 2 * n + 3
    .endrepeat
@done:  rts

; Four rows of tiles make a third of the screen, and each third is 40 bytes further on.
thirds: .byte 0, 0, 0, 0, 40, 40, 40, 40, 80, 80
shown_lows:
    .repeat ROWS, n
        .byte <(shown + n * COLUMNS)
    .endrepeat
shown_highs:
    .repeat ROWS, n
        .byte >(shown + n * COLUMNS)
    .endrepeat

; Draws the top right quarter of tile A in column X of row Y, which must be in view.
draw_badge:
        sta tile
        jsr aim
        txa
        tay
        lda #NO_TILE
        sta (shown_row),y
        tya
        asl
        adc third
        tay
        iny
        ldx tile
        strip 0, 1
        strip 1, 1
        rts

; Draws the first `count` of the tiles that A and X point at in row Y, from right to left. They
; must be in view. It stops at a dim NO_TILE and returns its column, or else returns $FF.
draw_row:
        sta wanted
        stx wanted + 1
        jsr aim
        ldy count
        bpl @next
@cell:  lda (wanted),y
        cmp (shown_row),y
        beq @next
        cmp #NO_TILE | DIM
        beq @done
        sty column
        sta tile
        jsr paint
        ldy column
@next:  dey
        bpl @cell
@done:  tya
        rts

; Draws tile A in column X of row Y, if that is in view.
draw_tile:
        cpy #ROWS
        bcs :+
        cpx #COLUMNS
        bcs :+
        sta tile
        jsr aim
        txa
        tay
        lda tile
        cmp (shown_row),y
        beq :+
        jmp paint
:       rts

        .segment "HARDWARE"
; Puts `tile` in column Y of the row. A dim tile has only its even
; lines, so one that dims, brightens or stays dim costs half. A speck has only lines 7 and 8.
paint:  lda (shown_row),y
        sta old
        lda tile
        sta (shown_row),y
        and #TILE_COUNT - 1
        tax
        tya
        asl
        adc third
        tay
        lda old
        ora tile
        and not_speck
        bne @whole
        fetch 14
        bit tile
        bpl :+
        lda #0
:       sta (lines + 2 * 7),y
        iny
        fetch 15
        bit tile
        bpl :+
        lda #0
:       sta (lines + 2 * 7),y
        down
        fetch 17
        sta (lines),y
        dey
        fetch 16
        sta (lines),y
        rts
@whole: lda old
        eor tile
        cmp #DIM
        beq odd_lines
        copy 0
        lda old
        and tile
        bmi done
        down
odd_lines:
        bit tile
        bmi black
        copy 1
done:   rts
black:  lda #0
        strip 1
        iny
        strip 1
        down
        lda #0
        strip 1
        dey
        strip 1
        rts
