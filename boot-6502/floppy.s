; The kernel's Disk II driver: blocks, read-ahead and the motor.

        .include "hardware.inc"
        .include "kernel.inc"
        .import directory, call
        .export floppy_prepare, floppy_start, floppy_read, floppy_write, floppy_sense
        .export floppy_head := head, count_ticks

IO_ERROR        = $27
WRITE_PROTECTED = $2B
DISK_SWITCHED   = $2E
BLOCKS          = 280
SECTORS         = 16

; What is known to have passed counts towards spin-up. Each is a lower bound, in ticks.
SPIN_UP_TICKS   = 8000          ; one second
READABLE_TICKS  = 1200          ; before which searching is futile, and cannot be timed
SECTOR_TICKS    = 92            ; 380 nibbles at 31 cycles
COPY_TICKS      = 50
ENCODE_TICKS    = 48

ROOT_SECTOR     = 8             ; the first of block 2, on track 0
UNKNOWN         = $80

        .segment "KERNEL_PAGES"
track_cache:    .res SECTORS * 256
nibble_values:  .res 256
byte_nibbles:   .res 256
group_bits:     .res 3 * 256
low_groups:     .res 256
outgoing:       .res 256        ; must follow `low_groups`
low_bits:       .res 256        ; must follow `outgoing`: it starts with two zeros
        .import __KERNEL_BSS_RUN__
        .assert low_groups = __KERNEL_BSS_RUN__, lderror, "the variables must lie before the groups"

        .segment "KERNEL_BSS"
drive_slot:     .res 1
drive_select:   .res 1          ; one more for drive 2
head:           .res 1
track:          .res 1
goal:           .res 1
steps:          .res 1
pace:           .res 1
tries:          .res 1
recalibrated:   .res 1
address_sum:    .res 1
found_sector:   .res 1
found_track:    .res 1
found_volume:   .res 1
busy:           .res 1          ; still set on entry if Reset cut the last call short
spin_up_left:   .res 2          ; in ticks; negative once the disk is up to speed
sector_ticks:   .res 1          ; 0 unless the last thing done was to read an address
blanks:         .res 1          ; addresses missed in a row; UNKNOWN until one is read
sector:         .res 1          ; the first of its two
other_sector:   .res 1
cached_track:   .res 1          ; or UNKNOWN
half:           .res 1          ; of the block, 0 or 1, that is in `outgoing`
ahead:          .res 1          ; sectors of the track still to read
held:           .res SECTORS    ; nonzero for each sector in `track_cache` not yet served

.macro time_passes
        jsr count_ticks
        ldx #0
        stx sector_ticks
.endmacro

IN_KERNEL = 1
        .segment "KERNEL_TIMED"
        .include "write.inc"
        .include "head.inc"     ; not timed, but it brings the loops of read.inc to the next page
        .include "read.inc"

        .segment "KERNEL"
        .include "search.inc"

        .segment "PREPARE"
; Readies the driver for the drive with unit number A.
floppy_prepare:
        cmp #$80
        and #SLOT_BITS
        sta drive_slot
        sta slot
        adc #0
        sta drive_select
        jmp prepare_tables

        .segment "KERNEL"
; Takes over the drive from the boot block.
floppy_start:
        lda #0
        sta busy
        jsr motor_starts
        lda #$FF
        sta spin_up_left + 1    ; the disk has been turning all through the boot
        ; A program's first need is the root directory, which is many tracks back.
        lda directory
        ora directory + 1
        bne @done
        jsr forget_track
        sta cached_track
        tax
:       lda directory,x
        sta track_cache + ROOT_SECTOR * 256,x
        lda directory + 256,x
        sta track_cache + (ROOT_SECTOR + 2) * 256,x
        inx
        bne :-
        inc held + ROOT_SECTOR
        inc held + ROOT_SECTOR + 2
@done:  rts

motor_starts:
        lda #<SPIN_UP_TICKS
        sta spin_up_left
        lda #>SPIN_UP_TICKS
        sta spin_up_left + 1
; Takes it that any disk may be in the drive. Returns UNKNOWN.
forget_disk:
        lda #UNKNOWN
        sta blanks
        sta cached_track
        rts

; Returns 0.
forget_track:
        ldx #SECTORS - 1
        lda #0
:       sta held,x
        dex
        bpl :-
        rts

; Counts A ticks towards spin-up. Keeps A and Y.
count_ticks:
        bit spin_up_left + 1
        bmi @done
        tax
        eor #$FF
        sec
        adc spin_up_left
        sta spin_up_left
        txa
        bcs @done
        dec spin_up_left + 1
@done:  rts

; Waits until fewer than A * 256 ticks of spin-up are left.
spin_until:
        tay
@wait:  cpy spin_up_left + 1
        beq @more
        bpl @done
@more:  lda #8
        jsr delay
        beq @wait
@done:  rts

; Starts the motor and works out where `block` lies. If there is no such block, sets
; the carry and returns the error.
begin:  lda block
        cmp #<BLOCKS
        lda block + 1
        sbc #>BLOCKS
        bcc :+
        lda #IO_ERROR
        rts
        ; The latch only changes while the disk turns.
:       ldx drive_select
        lda DRIVE_1,x
        ldx drive_slot
        lda Q7_OFF,x
        lda Q6_OFF,x
        lda Q6_OFF,x
        ldy #0
        sty sector_ticks
@sample:
        cmp Q6_OFF,x
        bne @turning
        dey
        bne @sample
        jsr motor_starts
@turning:
        lda MOTOR_ON,x

        lda block
        jsr first_sector
        stx sector
        lda block + 1
        lsr
        lda block
        ror
        lsr
        lsr
        sta track
        lda drive_slot
        sta slot
        lda busy
        beq :+
        jsr motor_starts
        jsr recalibrate
:       lda #1
        sta busy
        clc
        jmp reset_tries

; Reads `block` to `buffer`, or for READ_AHEAD and READ_IDLY only to the cache. Returns the error or 0.
;
; A block that is not in the cache brings its whole track there. No block is served from it
; twice or after it is written, and all of it is void after the motor stops or an error.
floppy_read:
        jsr begin
        bcc :+
        rts
:       lda track
        cmp cached_track
        bne @fill
        jsr block_is_held
        bne @deliver
@fill:  lda call
        cmp #READ_IDLY
        bne @seek
        ; A track at a time, so that a key can stop it.
        lda track
        asl
        ldx head
        cmp head
        beq @seek
        bcs :+
        .repeat 4
        dex
        .endrepeat
:       inx
        inx
        txa
        jsr step_and_settle
        bit KEYBOARD
        bpl @fill
        bmi transferred
@seek:  jsr forget_track
        lda track
        sta cached_track
        lda #SECTORS
        sta ahead
        jsr seek
        lda #>(SPIN_UP_TICKS - READABLE_TICKS)
        jsr spin_until
@next:  jsr next_sector
        bcs failed
        lda held,x
        bne @passed
        txa
        ora #>track_cache
        jsr read_data
        bcs @passed
        ldx found_sector
        inc held,x
        dec ahead
        beq @deliver
@passed:
        lda call
        cmp #READ_IDLY
        bne :+
        bit KEYBOARD
        bmi transferred
:
        ; Another block's bad sector is given one turn of the disk, no more.
        lda tries
        cmp #TRIES - SECTORS
        bcs @next
        jsr block_is_held
        beq @next
@deliver:
        lda call
        cmp #READ_AHEAD
        lda #0
        bcs finish
        jsr copy_block
        lda #COPY_TICKS
        jsr count_ticks
transferred:
        lda #0
        ldx sector
        ldy track
        cpy cached_track
        bne finish
        sta held,x
        beq finish

failed: pha
        jsr forget_disk
        pla
finish_void:
        ldx #UNKNOWN
        stx cached_track
finish: pha
        jsr release_head
        ldx slot
        lda MOTOR_OFF,x
        dec busy
        pla
        rts

; Writes `buffer` to `block`, and returns the error or 0.
floppy_write:
        jsr begin
        bcc :+
        rts
:       jsr is_protected
        bmi write_protected
        lda Q6_OFF,x
        lda track
        asl
        cmp head
        php
        jsr seek
        lda #0
        jsr encode_half
        plp
        beq @spin_up
        lda #SETTLE_TICKS - ENCODE_TICKS
        jsr finish_settling
@spin_up:
        lda #0
        jsr spin_until
        ldx sector
        inx
        inx
        stx other_sector
@first: jsr next_sector
        bcs failed
        cpx sector
        beq @write_first
        ; Just too late for this half? Then start with the other.
        inx
        cpx other_sector
        bne @first
        lda sector
        sta other_sector
        stx sector
        jsr encode_other_half
        jmp @first
@write_first:
        jsr write_data
        bmi write_protected
        jsr encode_other_half
@second:
        jsr next_sector
        bcs failed
        cpx other_sector
        bne @second
        jsr write_data
        bmi write_protected
        ; Only the next address shows that the disk was not pulled out during the write.
        jsr next_sector
        bcs :+
        jmp transferred
:       jmp failed
write_protected:
        lda Q6_OFF,x
        lda #WRITE_PROTECTED
        jmp finish_void

; Returns 0 if the disk can be written. In place of a buffer come the ticks that the caller has spent.
floppy_sense:
        lda buffer
        jsr count_ticks
        jsr begin
        jsr is_protected
        bmi write_protected
        lda Q6_OFF,x
        jmp transferred

; Z clear if both sectors of the block are in the cache.
block_is_held:
        ldx sector
        lda held,x
        and held + 2,x
        rts

copy_block:
        lda sector
        ora #>track_cache
        sta @first + 2
        clc
        adc #2
        sta @second + 2
        ldy buffer
        sty page_pointer
        ldy buffer + 1
        iny
        sty page_pointer + 1
        ldy #0
@first: lda track_cache,y
        sta (buffer),y
@second:
        lda track_cache,y
        sta (page_pointer),y
        iny
        bne @first
        rts
        .assert track_cache & $0FFF = 0, lderror, "the cache is addressed by OR"
