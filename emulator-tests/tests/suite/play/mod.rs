//! The default dungeon's monsters, items, mechanisms, challenges and commands, played with keys.

mod allies;
mod arena;
mod challenges;
mod clarity;
mod comfort;
mod crowds;
mod exploring;
mod fairness;
mod gear;
mod hero;
mod hoard;
mod items;
mod magic;
mod mechanisms;
mod monsters;
mod nature;
mod playing;
mod runs;
mod telling;
mod travel;
mod tricks;
mod variety;
mod wares;
