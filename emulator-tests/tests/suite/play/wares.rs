//! Shops and vaults.

use std::collections::BTreeSet;

use super::arena::Arena;

#[test]
fn a_shop_names_a_price_by_chance_and_then_takes_it() {
    let mut prices = BTreeSet::new();
    for seed in 1..=3 {
        let legend = "g gold_pile quantity 50; ( shop_gate param 20; p from potions on floor_d";
        let mut play = Arena::new(&["g@(p"], legend).seed(seed).start();
        assert!(play.keys("LLO").has_shown("GOLD IS MORE THAN YOU HAVE"));
        let price = (20..40).find(|price| play.has_shown(&format!("{price} GOLD")));
        assert_eq!((play.all("shop_gate").len(), play.hero()), (1, (0, 0)));
        assert!(play.keys("LLLL").has_shown("POTION"));
        assert_eq!(play.counter("gold"), 50 - price.unwrap());
        assert!(play.has_shown(&format!("YOU PAY {}.", price.unwrap())));
        prices.insert(price);
    }
    assert!(prices.len() > 1);
}

#[test]
fn a_shop_asks_before_it_takes_and_its_wares_show_their_enchantment() {
    let legend = "g gold_pile quantity 50; s sword param 3; c chain param 254";
    let mut play = Arena::new(&["c@g(s"], legend).start();
    assert!(play.keys("L").shows("YOU TAKE 50 GOLD."));
    assert!(play.keys("L").shows("WALK IN AGAIN TO PAY"));
    assert!(play.keys("XLL").shows("SWORD +3 [HITS 5]"));
    assert!(play.keys("JJJJ").shows("CHAIN MAIL [STOPS 5]"));
    assert_eq!(play.keys("\x1b").counter("gold"), 50);
}

#[test]
fn opening_one_gate_of_a_vault_locks_the_others() {
    let mut play = Arena::new(&["kZ@ZG"], "").start();
    assert!(play.keys("JL").shows("WALK IN AGAIN TO CHOOSE"));
    assert_eq!(play.all("vault_gate").len(), 2);
    assert!(play.keys("LLL").has_shown("LOCK FOR GOOD"));
    assert!(play.keys("JJJJJ").shows("HAD YOUR PRIZE"));
    assert_eq!((play.counter("gold"), play.carried("key")), (25, 0));
}
