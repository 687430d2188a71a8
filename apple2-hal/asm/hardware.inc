; Apple II and ProDOS addresses.

KEYBOARD        = $C000
KEY_STROBE      = $C010
STORE80_OFF     = $C000         ; write
COLUMNS_40      = $C00C         ; write
NORMAL_CHARS    = $C00E         ; write
SHOW_TEXT       = $C051
SHOW_MIXED      = $C053
SHOW_PAGE_1     = $C054
SHOW_HIRES      = $C057
TEXT_PAGE       = $0400

; Language card, bank 2. CARD_RAM must be read twice to allow writing.
CARD_ROM        = $C082
CARD_RAM        = $C083
CARD_RAM_BANK_1 = $C08B
CARD_BANKS      = $D000         ; the 4K that each bank has for itself
CARD_WRITE      = $C081         ; like CARD_RAM, but reads still come from ROM

; Disk II: add slot * 16.
PHASE_OFF       = $C080         ; + 2 * phase; one more turns it on
MOTOR_OFF       = $C088         ; takes effect a second later
MOTOR_ON        = $C089
DRIVE_1         = $C08A
Q6_OFF          = $C08C         ; reads the latch, or shifts it out
Q6_ON           = $C08D         ; senses write protection, or loads the latch
Q7_OFF          = $C08E         ; read mode
Q7_ON           = $C08F         ; write mode

; A data field starts with this many nibbles, each holding the low bits of three bytes.
GROUPS          = 86
FIRST_GROUP     = 256 - GROUPS  ; groups fill the end of their page
FIRST_NIBBLE    = $96

; Arguments of a block device's firmware.
device_command  = $42
device_unit     = $43
device_buffer   = $44
device_block    = $46
DEVICE_READ     = 1

; Reset goes to the handler if the check is its high byte XOR $A5, and otherwise reboots.
RESET_HANDLER   = $03F2
RESET_CHECK     = $03F4

SYSTEM_START    = $2000
SYSTEM_PATH     = $0280
GLOBAL_PAGE     = $BF00

; Calls made through GLOBAL_PAGE.
QUIT            = $65
READ_BLOCK      = $80
WRITE_BLOCK     = $81
GET_PREFIX      = $C7
; Only our kernel has these. ProDOS answers them with an error.
KEEP_BLOCK      = $8A
RECALL_BLOCK    = $8B
READ_AHEAD      = $8C
SENSE_NOTCH     = $8D
READ_IDLY       = $8E

; A taken branch costs one more cycle if it crosses a page.
.macro timed branch, target
        branch target
        .assert >* = >(target), lderror, "a timed loop crosses a page"
.endmacro
