; Blocks 0 and 1: loads KERNEL or PRODOS from the root directory and starts it.
;
; Our kernel calls back into `load_file` for the first *.SYSTEM file. From a floppy,
; sectors go straight to their place in the order they come, one turn for each track.

        .include "hardware.inc"
        .export read_root, read_block, load_file, directory
        .exportzp system_names := SYSTEM_NAMES
        .exportzp boot_head := head, boot_driver := driver

; The Disk II boot ROM's sector reader.
ROM_READER      = $5C
rom_sector      = $3D

ROOT_BLOCK      = 2
NEXT_BLOCK      = 2             ; offsets in a directory block
FIRST_ENTRY     = 4
ENTRY_SIZE      = 39
ENTRIES         = 13
FILE_TYPE       = 16            ; offsets in an entry
KEY_BLOCK       = 17
LENGTH          = 21
SYSTEM_TYPE     = $FF
SEEDLING        = 1
SAPLING         = 2
MAX_BLOCKS      = (GLOBAL_PAGE - SYSTEM_START) / 512

        .zeropage
slot:           .res 1          ; times 16
driver:         .res 2          ; a block device's entry; the low byte is 0 for a Disk II
head:           .res 1
track:          .res 1
goal:           .res 1
steps:          .res 1
pace:           .res 1
scratch:        .res 1
tries:          .res 1
address_sum:    .res 1
found_sector:   .res 1
found_track:    .res 1
found_volume:   .res 1
wanted:         .res 16         ; for each sector of `track`, its page or 0
missing:        .res 1          ; sectors of `track` still to read
page:           .res 1          ; where the next block goes
entry:          .res 2
blocks_left:    .res 1          ; of the directory, in case it loops
block_index:    .res 1
block_count:    .res 1
first_name:     .res 1          ; offset in `names`
ZERO_PAGE_SIZE = * - slot

        .segment "BOOT_BSS"
directory:      .res 512
        .assert directory = start - 1 + 1024, lderror, "the root is read straight after the boot blocks"
nibble_values:  .res 256
low_bits:       .res 256
low_groups:     .res 256
index:          .res 512

.macro time_passes
.endmacro

        .segment "BOOT"
        .byte 1                 ; sectors for the ROM to load
start:  cld
        inc RESET_CHECK         ; or Reset would stop in BASIC
        lda #0
        ldy #ZERO_PAGE_SIZE - 1
:       sta a:slot,y
        dey
        bpl :-
        txa
        and #$70
        sta slot
        lsr
        lsr
        lsr
        lsr
        ora #$C0
        sta driver + 1
        lda (driver),y
        beq @floppy
        sta driver
        ; Some block devices name drive 2 only in `device_unit`; some leave junk there.
        txa
        ora #$80
        cmp device_unit
        beq :+
        stx device_unit
:       lda #>(start + 512)
        sta page
        iny
        lda #1
        jsr read_device
        jsr read_root
        beq @loaded             ; always

        ; Blocks 0 to 2 are the even sectors up to 10.
        ; The ROM's reader ends by jumping to `start`, having advanced its sector and buffer.
@floppy:
        stx device_unit         ; with bit 7 for a IIc's external drive
        lda #$60                ; RTS
        sta start
        lda #ROM_READER
        sta driver
@sector:
        inc rom_sector
        ldx slot
        jsr call_firmware
        lda rom_sector
        cmp #11
        bcc @sector
        lda #0
        sta driver
        jsr prepare_reading
@loaded:
        ldx #$FF
        txs
        inx
        .assert KERNEL_NAMES = 0, error
        jsr load_file
        jmp SYSTEM_START

call_firmware:
        jmp (driver)

; Reads block A (low), Y (high) to `page`.
read_device:
        sta device_block
        sty device_block + 1
        lda #DEVICE_READ
        sta device_command
        lda #0
        sta device_buffer
        lda page
        sta device_buffer + 1
        jsr call_firmware
        bcs unreadable
        rts

unreadable:
        ldx #disk_error - messages
        .assert * <= start + 255, lderror, "the first sector must load the others"
fail:   jsr show_message
        jsr stop_drive
:       jmp :-

        .include "message.inc"

messages:
disk_error:     .asciiz "DISK ERROR"
no_file:        .asciiz "NO SYSTEM FILE"
        .assert * <= start + 511, lderror, "block 0 must be able to report an error"

; Loads at SYSTEM_START the first file that has one of the names at offset X, and puts
; its name at SYSTEM_PATH. The search starts with the block in `directory`.
load_file:
        stx first_name
@scan:  lda #<(directory + FIRST_ENTRY)
        sta entry
        lda #>(directory + FIRST_ENTRY)
        sta entry + 1
@entry: jsr match_entry
        bcs load_entry
        lda entry
        adc #ENTRY_SIZE
        sta entry
        bcc :+
        inc entry + 1
:       cmp #<(FIRST_ENTRY + ENTRIES * ENTRY_SIZE)
        bne @entry
        dec blocks_left
        beq missing_file
        lda directory + NEXT_BLOCK
        ldy directory + NEXT_BLOCK + 1
        bne :+
        tax
        beq missing_file
:       jsr read_directory
        jmp @scan
missing_file:
        ldx #no_file - messages
        jmp fail

load_entry:
        ldy #LENGTH
        lda (entry),y
        cmp #1
        iny
        lda (entry),y
        adc #1
        ror
        beq missing_file
        cmp #MAX_BLOCKS + 1
        bcs missing_file
        sta block_count
        ldy #KEY_BLOCK
        lda (entry),y
        sta index
        iny
        lda (entry),y
        sta index + 256
        tay
        ldx #0
        stx block_index
        lda (entry,x)
        cmp #SAPLING << 4
        bcc @data
        lda index
        ldx #>index
        jsr read_block
@data:  lda #>SYSTEM_START
        sta page
@next:  ldx block_index
        lda index,x
        ldy index + 256,x
        jsr request_block
        inc page
        inc page
        inc block_index
        dec block_count
        bne @next
        jsr read_wanted
stop_drive:
        lda driver
        bne :+
        ldx slot
        lda MOTOR_OFF,x
:       rts

; Carry set if `entry` is a system file with one of the names. Copies its name to SYSTEM_PATH.
match_entry:
        ldy #FILE_TYPE
        lda (entry),y
        cmp #SYSTEM_TYPE
        bne @no
:       dey
        lda (entry),y
        sta SYSTEM_PATH,y
        cpy #0
        bne :-
        sbc #SEEDLING << 4
        cmp #SAPLING << 4
        bcs @no
        and #$0F
        sta SYSTEM_PATH
        ldx first_name
@name:  ldy SYSTEM_PATH
@letter:
        lda names,x
        beq @no
        cmp #ANY_START
        beq @yes
        inx
        cmp SYSTEM_PATH,y
        bne @skip
        dey
        bpl @letter
@yes:   rts
@skip:  cmp #' '
        bcc @name
        lda names,x
        beq @no
        inx
        bne @skip
@no:    clc
        rts

; Each name is spelt backwards and ends with its length or ANY_START. A zero ends the list.
ANY_START = '*'
names:
KERNEL_NAMES = <(* - names)
        .byte "LENREK", 6, "SODORP", 6, 0
SYSTEM_NAMES = <(* - names)
        .byte "METSYS.", ANY_START, 0

read_root:
        lda #ROOT_BLOCK
        ldy #0
read_directory:
        ldx #>directory
; Reads block A (low), Y (high) to page X.
read_block:
        stx page
        jsr request_block
; Reads the sectors that have been asked for.
read_wanted:
        lda missing
        beq @done
        jsr seek
        sta tries               ; 0, for 256
@next:  dec tries
        bne :+
        jmp unreadable
:       jsr read_address
        bcs @next
        lda found_track
        cmp track
        bne @next
        ldx found_sector
        lda wanted,x
        beq @next
        jsr read_data
        bcs @next
        ldx found_sector
        lda #0
        sta wanted,x
        dec missing
        bne @next
        jmp release_head
@done:  rts

; Asks for block A (low), Y (high) at `page`. A floppy's blocks wait until their track is complete.
request_block:
        ldx driver
        beq :+
        jmp read_device
:       pha
        cpy #1
        ror
        lsr
        lsr
        cmp track
        beq :+
        pha
        jsr read_wanted
        pla
        sta track
:       pla
        jsr first_sector
        ldy page
        sty wanted,x
        iny
        sty wanted + 2,x
        inc missing
        inc missing
        rts

        .include "head.inc"
        .include "read.inc"
