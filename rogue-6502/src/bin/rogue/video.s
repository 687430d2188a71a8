; The tile blitter. It remembers what each cell shows, and draws only the lines that can differ.

        .include "hardware.inc"
        .export draw_tile, draw_row, draw_badge, place_view, forget_tiles, start_blitter
        .export select_card, select_rom, tiles, card_tiles

HIRES_PAGE      = $2000
LINE_STEP       = $0400         ; between the eight lines of a text row
LOWER_HALF      = $80           ; from a tile's first line to its ninth
TILE_COUNT      = 128
MAIN_BYTES      = 8             ; of each tile, that are not in the language card
COLUMNS         = 20
ROWS            = 10
; What each cell shows is kept in lines that the text rows hide: here, in a page for each row.
SHOWN           = $E0
; These are as in machine.rs.
DIM             = $80
NO_TILE         = TILE_COUNT - 1

        .segment "TILES"
; Byte n of every tile lies together, so the tile's number is the only index.
tiles:  .res TILE_COUNT * MAIN_BYTES
        .segment "CARD_TILES"
card_tiles:
        .res TILE_COUNT * (32 - MAIN_BYTES)

        .segment "ZEROPAGE"
; The pages of the upper eight lines of a row of tiles. The low bytes stay 0.
lines:  .res 2 * 8
; The level's row that those are for, where it starts in them, and what its cells show.
row:    .res 1
third:  .res 1
shown_row:
        .res 2
; The bits of a tile's number that no speck has.
not_speck:
        .res 1
; The level's cell at the corner of the view.
left:   .res 1
top:    .res 1
; In a mirror these are $FF and 39, and otherwise 0.
flip:   .res 1
flip_offset:
        .res 1

        .importzp mos_args
count   = mos_args              ; the fourth byte of the arguments
tile    = mos_args + 5
; The bits in which the tile differs from the one before.
change  = mos_args + 1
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

; Turns column Y of the view into the offset of its left byte in the lines.
.macro find_column
        tya
        asl
        eor flip
        adc third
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
; Must be called when the screen has been overwritten. A is the last tile that is a speck: 0, 1 or 3.
forget_tiles:
        eor #NO_TILE
        sta not_speck
        ldx #ROWS - 1
@row:   lda shown_pages,x
        sta shown_row + 1
        lda #NO_TILE
        ldy #COLUMNS - 1
:       sta (shown_row),y
        dey
        bpl :-
        dex
        bpl @row
        bmi aim_at_top

; Puts the level's cell A, X at the corner of the view, which is mirrored if Y is 1.
place_view:
        sta left
        stx top
        dey
        tya
        eor #$FF
        sta flip
        and #2 * COLUMNS - 1
        sta flip_offset
aim_at_top:
        ldy top
; Aims at the level's row Y, if that is in view, by drawing beside the view.
aim:    ldx left
        dex
        txa
        jmp other_row

; Must be called first. It leaves the hi-res page alone, since start-up runs there.
start_blitter:
        lda #SHOWN
        sta shown_row
        lda #0
        ldx #2 * 8
:       dex
        sta lines,x
        bne :-
        jsr aim_at_top
; Must be called after any call of the kernel, which puts the ROM back.
select_card:
        bit CARD_RAM
        bit CARD_RAM
        rts

select_rom:
        bit CARD_ROM
        rts

; Four rows of tiles make a third of the screen, and each third is 40 bytes further on.
thirds: .byte 0, 0, 0, 0, 40, 40, 40, 40, 80, 80
shown_pages:
    .repeat ROWS, n
        .byte >(HIRES_PAGE + n / 2 * LINE_STEP) + 2 + n .mod 2
    .endrepeat

; Draws the top right quarter of tile X in the level's cell A, Y, if draw_tile has just drawn there.
draw_badge:
        cpy row
        bne @done
        sbc left
        cmp #COLUMNS
        bcs @done
        tay
        lda #NO_TILE
        sta (shown_row),y
        find_column
        iny
        strip 0, 1
        strip 1, 1
@done:  rts

; Draws the first `count` of the tiles that A and X point at in the level's row Y, from the last to the
; first. It stops at a dim NO_TILE and returns its index, or else returns $FF.
draw_row:
        sta wanted
        stx wanted + 1
        cpy row
        beq :+
        jsr aim
:       ldy count
        bpl @next
@cell:  lda (wanted),y
        cmp (shown_row),y
        beq @next
        cmp #NO_TILE | DIM
        beq @done
        sty column
        tax
        eor (shown_row),y
        jsr paint
        ldy column
@next:  dey
        bpl @cell
@done:  tya
        rts

; The start of draw_tile for another row than the last, at which it points `lines`, `third` and `shown_row`.
other_row:
        sta column
        tya
        sec
        sbc top
        cmp #ROWS
        bcs unchanged
        sty row
        tay
        and #3
        ora #>HIRES_PAGE
        sta lines + 1
    .repeat 7, n
        adc #>LINE_STEP
        sta lines + 2 * n + 3
    .endrepeat
        lda thirds,y
        adc flip_offset
        sta third
        lda shown_pages,y
        sta shown_row + 1
        lda column
        sec
        bcs in_row

black:  lda #0
        strip 1
        iny
        strip 1
        down
        lda #0
        strip 1
        dey
        strip 1
unchanged:
        rts

darken: and not_speck
        bne black
clear_line_7:
        sta (lines + 2 * 7),y
        iny
        sta (lines + 2 * 7),y
        rts

; Draws tile X in the level's cell A, Y, if that is in view.
draw_tile:
        cpy row
        bne other_row
in_row: sbc left
        cmp #COLUMNS
        bcs unchanged
        tay
        txa
        eor (shown_row),y
        beq unchanged
; Puts tile X in column Y of the row, where it differs by A. A dim tile has only its even
; lines, so one that dims, brightens or stays dim costs half. A speck has only lines 7 and 8.
paint:  sta change
        txa
        sta (shown_row),y
        find_column
        lda change
        cmp #DIM
        bne other_tile
        txa
        bmi darken
        and not_speck
        beq line_7
        jmp odd_lines

speck:  down
        fetch 16
        sta (lines),y
        iny
        fetch 17
        sta (lines),y
        dey
        down
        lda #0
        bit tile
        bmi clear_line_7
line_7: fetch 14
        sta (lines + 2 * 7),y
        iny
        fetch 15
        sta (lines + 2 * 7),y
        rts

other_tile:
        stx tile
        txa
        and #TILE_COUNT - 1
        tax
        ora change
        and not_speck
        beq speck
        copy 0
        bit tile
        bpl :+
        bit change
        bpl done
        jmp black
:       down
odd_lines:
        copy 1
done:   rts
