//! The player always knows why: pauses, questions, warnings, and what looking tells.

use rogue_6502::machine::text_row_offset;
use rogue_6502::script::Var;

use super::arena::{Arena, Play};

const BELL: &str = "kind bell\n  flags solid\n  tile statue\n  on bump: \
    say \"The first stroke rolls round the hall.\", say \"The second stroke shakes the floor.\", \
    say \"The third stroke fades.\"\n";
const THORN: &str = "kind thorn\n  tile web\n  on step if by_hero: hurt 3\n";

fn is_inverse(play: &Play, row: u8, column: usize) -> bool {
    play.display().text[text_row_offset(row) + column] < 0x40
}

#[test]
fn a_third_row_of_messages_waits_for_a_key_that_is_not_just_held() {
    let mut play = Arena::new(&["@b"], "b bell").with(BELL).start();
    assert!(play.press("LLLL").shows("FIRST STROKE") && play.shows("MORE: RETURN"));
    assert!(play.press("\r").shows("THIRD STROKE") && !play.shows("MORE"));
    assert_eq!(play.turns(), 1);
}

#[test]
fn harm_that_is_no_blow_has_a_message_too() {
    let mut play = Arena::new(&["@t"], "t thorn").with(THORN).start();
    assert!(play.press("L").shows("YOU LOSE 3 TO THORN."));
    let starving = "kind hero\n  on start: set food 0, set goal 9\n";
    let mut play = Arena::new(&["@."], "").with(starving).start();
    assert!(
        play.until(" ", Play::is_hurt)
            .shows("YOU LOSE 1 TO HUNGER.")
    );
}

#[test]
fn the_status_is_inverse_while_the_hero_is_near_death() {
    let mut play = Arena::new(&["@tt"], "t thorn")
        .health(8)
        .with(THORN)
        .start();
    assert!(!is_inverse(play.press("L"), 22, 0));
    assert!(is_inverse(play.press("L"), 22, 0) && play.shows("HP 2/8"));
}

#[test]
fn a_held_key_cannot_wait_the_hero_to_death() {
    for key in [" ", "R"] {
        let mut play = Arena::new(&["@t"], "t thorn")
            .health(20)
            .with(THORN)
            .start();
        assert!(play.press("L").press(&key.repeat(30)).shows("NOT SAFE"));
        assert_eq!(play.var(Var::HP), 14);
        assert_eq!(play.press("\x1b").press(key).var(Var::HP), 11);
    }
}

#[test]
fn only_esc_dismisses_the_death_screen() {
    let mut play = Arena::new(&["@t..."], "t thorn")
        .health(3)
        .with(THORN)
        .start();
    assert!(play.press("LLLLLL").shows("YOU DIE."));
    assert!(play.press("IL\r ").shows("YOU DIE."));
    assert!(play.press("\x1b").shows("THORN") && !play.shows("YOU DIE."));
}

#[test]
fn walking_into_a_chasm_asks_first_unless_the_hero_floats() {
    let mut play = Arena::new(&["@_."], "").carrying("floating_potion").start();
    assert!(play.press("L").shows("STEP INTO THE CHASM? Y OR N"));
    assert_eq!(play.press("LLN").turns(), 0);
    assert!(play.press("LY").is_hurt());
    assert_eq!(play.use_item("floating_potion").press("LL").hero(), (2, 0));
}

#[test]
fn a_refused_command_says_why() {
    let mut play = Arena::new(&["@.."], "")
        .carrying("reeling_potion key")
        .start();
    assert!(play.press("BL").shows("NOTHING THERE WILL SHUT"));
    assert!(play.throw("key", "L").shows("WOULD DO NO GOOD"));
    assert!(play.use_item("key").shows("CARRYING IT IS ENOUGH"));
    assert!(
        play.use_item("reeling_potion")
            .press("GL")
            .shows("TOO CONFUSED")
    );
    let mut play = Arena::new(&["@m"], "m dummy").start();
    assert!(play.press("GL").shows("THE DUMMY IS NEAR"));
    assert!(play.press(">").shows("NO WAY"));
}

#[test]
fn looking_gives_health_state_and_a_line_from_the_disk_and_logs_nothing() {
    let owl = "kind owl\n  like foe\n  tile bat\n  health 7\n  about \"Hoots, and no more.\"\n  \
        state calm\n    on look: say \"calm\"\n";
    let mut play = Arena::new(&["@o"], "o owl").with(owl).start();
    assert!(
        play.press("XL")
            .shows("OWL  HEALTH 7 CALM\nHOOTS, AND NO MORE.")
    );
    assert!(!play.press("\x1bP").shows("CALM"));
    assert_eq!(play.turns(), 0);
}

#[test]
fn the_pack_explains_an_item_once_it_is_known() {
    let tonic = "kind tonic\n  like item\n  tile potion\n  unknown \"Odd potion\"\n  power 9\n  \
        about \"Tastes of mint.\"\n  on use: lose kind\n  on look: set number power, say \"heals {number}\"\n";
    let mut play = Arena::new(&["@."], "")
        .with(tonic)
        .carrying("tonic tonic")
        .start();
    assert!(!play.press("U?C").shows("MINT") && !play.shows("HEALS 9"));
    assert!(play.shows("USE IT TO FIND OUT"));
    assert!(play.press("CU?C").shows("TONIC HEALS 9\nTASTES OF MINT."));
}

#[test]
fn the_sheet_has_the_heros_own_lines_and_what_is_in_use() {
    let hero = "kind hero\n  on look: set number 77, say \"Luck {number}\"\n";
    let mut play = Arena::new(&["@."], "").with(hero).start();
    assert!(play.press("C").shows("LUCK 77") && play.shows("DAGGER") && !play.shows("BREAD"));
    assert_eq!(play.press(" L").hero(), (1, 0));
}

#[test]
fn a_sleeper_wears_a_badge_until_it_wakes() {
    let badges = |play: &Play| {
        play.display()
            .badges
            .as_flattened()
            .iter()
            .filter(|&&tile| tile != 0)
            .count()
    };
    let mut play = Arena::new(&["@....r"], "r partner").start();
    assert_eq!(badges(&play), 1);
    assert_eq!(
        badges(play.until(" ", |play| !play.is("partner", "asleep"))),
        0
    );
}

#[test]
fn a_boss_in_sight_has_a_bar_that_shrinks() {
    let idol = "kind idol\n  like dummy\n  flags boss\n  health 64\n";
    let bar = |play: &Play| {
        (0..40)
            .filter(|&column| is_inverse(play, 23, column))
            .count()
    };
    let mut play = Arena::new(&["@+i"], "i idol").with(idol).start();
    assert_eq!(bar(&play), 0);
    assert_eq!(bar(play.press("L")), 5);
    assert!(play.shows("IDOL"));
    assert_eq!(bar(play.until("L", |play| play.health("idol") < 48)), 3);
}
