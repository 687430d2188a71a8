//! What is said and shown of items and their effects, and that no row of it is cut.

use super::arena::Arena;

#[test]
fn the_longest_rows_of_the_pack_are_whole() {
    let legend = "c apron param 246; a apron param 100";
    let mut play = Arena::new(&["@ac"], legend).start();
    assert!((play.keys("LUCU")).shows("C  SMITH'S APRON +100 [STOPS 4] - IN USE\n"));
    assert!((play.keys("\x1bLUDU")).shows("D  SMITH'S APRON -10 CURSED [STOPS 4]\n"));
}

#[test]
fn details_that_do_not_fit_a_row_are_left_out_whole() {
    let kind =
        "kind claymore\n  like arms\n  name \"Claymore of the Isles\"\n  tile sword\n  power 9";
    let mut play = Arena::new(&["@c"], "c claymore param 12")
        .with(kind)
        .start();
    assert!(play.keys("XL").shows("CLAYMORE OF THE ISLES\n"));
    assert!((play.keys("\x1bLU")).shows("CLAYMORE OF THE ISLES +12 [HITS 9]\n"));
    assert!(
        play.keys("CU")
            .shows("CLAYMORE OF THE ISLES +12 - IN USE\n")
    );
}

#[test]
fn the_longest_rows_of_looking_are_whole() {
    let mut play = Arena::new(&["c@.d"], "c prisoner; d drake state winding_up").start();
    assert!((play.keys("XLL")).shows("FURNACE DRAKE  HEALTH 130 WINDING UP\n"));
    assert!((play.keys("\x1bJXJ")).shows("FREED PRISONER  HEALTH 26 YOUR ALLY\n"));
}

#[test]
fn what_changes_a_monsters_mind_is_told() {
    for (item, news) in [
        ("net", "IS STUNNED"),
        ("reeling_potion", "REELS"),
        ("blinding_potion", "FLEES"),
    ] {
        let mut play = Arena::new(&["@..m"], "m partner").carrying(item).start();
        let news = format!("THE PARTNER {news}");
        assert!(play.throw(item, "L").has_shown(&news), "{item}");
    }
}

#[test]
fn a_lasting_gain_is_told() {
    let items = "strength_potion warding_scroll enchant_scroll";
    let mut play = Arena::new(&["@."], "").carrying(items).start();
    assert!(play.use_item("strength_potion").shows("STRONGER"));
    assert!(play.use_item("warding_scroll").shows("HARDENS"));
    assert!(play.use_on("enchant_scroll", "dagger").shows("IT GLOWS"));
}

#[test]
fn what_cannot_be_done_says_why_and_takes_no_turn() {
    let mut play = Arena::new(&["@g"], "g gate")
        .carrying("sling enchant_scroll guardian_scroll")
        .start();
    assert!(play.keys("L").shows("SOMETHING NEARBY WORKS IT"));
    assert!(play.aim("sling", "L").shows("NO STONES"));
    assert!((play.use_on("enchant_scroll", "bread")).shows("NOTHING TO THAT"));
    assert!(play.use_item("guardian_scroll").shows("NO ROOM"));
    assert_eq!(play.turns(), 0);
}

#[test]
fn a_warning_hides_neither_walls_nor_creatures() {
    let mut play = Arena::new(&["m@.", "..."], "m dummy")
        .carrying("bomb")
        .start();
    let around =
        |play: &super::arena::Play| [(-1, 0), (1, -1), (1, 0)].map(|(x, y)| play.tile_beside(x, y));
    let before = around(&play);
    let after = around(play.use_item("bomb"));
    assert!(after[..2] == before[..2] && after[2] != before[2]);
}
