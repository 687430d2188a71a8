; Waits for sectors on behalf of the kernel: retries, recalibrates, and gives up.

TRIES           = 96            ; address fields: six turns, or 1.3 s of silence
BLANK_LIMIT     = 16            ; missed in a row: over a turn of the disk
WRONG_TRACK_COST = 16
SETTLE_TICKS    = 200           ; 25 ms
BEYOND_LAST_TRACK = 80          ; half tracks

; Allows one transfer its tries and one recalibration.
reset_tries:
        lda #0
        sta recalibrated
renew_tries:
        lda #TRIES
        sta tries
        rts

; Waits for the next sector of `track` and returns its number in X, with its data about
; to pass. Sets the carry and returns the error when the tries are used up, or when a turning
; disk went blank and came back. Only the caller can tell whether it is still the same disk.
next_sector:
        dec tries
        bmi @lost
        ; With no disk, some controllers never finish a nibble.
        ldx slot
        ldy #0
        lda #5
        sta scratch
@silent:
        lda Q6_OFF,x
        bmi @alive
        dey
        bne @silent
        dec scratch
        bne @silent
        beq @unreadable
@alive: jsr read_address_from
        bcs @unreadable
        lda blanks
        cmp #BLANK_LIMIT
        beq @came_back
        lda #0
        sta blanks
        lda sector_ticks
        jsr count_ticks
        lda #SECTOR_TICKS
        sta sector_ticks
        lda found_track
        eor track
        bne @wrong_track
        ldx found_sector
        clc
        rts
@unreadable:
        lda #0
        sta sector_ticks
        lda blanks
        cmp #BLANK_LIMIT
        bcs next_sector
        inc blanks
        bne next_sector
@wrong_track:
        lda tries
        sec
        sbc #WRONG_TRACK_COST
        sta tries
        jmp next_sector
@lost:  sec
        lda recalibrated
        bne @give_up
        inc recalibrated
        jsr recalibrate
        jsr renew_tries
        jmp next_sector
@came_back:
        lda #DISK_SWITCHED
        rts
@give_up:
        lda #IO_ERROR
        rts

; Finds track 0 by driving the head against its stop, then goes to `track` and settles.
recalibrate:
        jsr release_head
        lda #BEYOND_LAST_TRACK
        sta head
        lda #0
        jsr step_to
        lda #SETTLE_TICKS
        jsr delay
        lda track
        asl
step_and_settle:
        jsr step_to
        lda #SETTLE_TICKS
finish_settling:
        jsr delay
        jmp release_head
