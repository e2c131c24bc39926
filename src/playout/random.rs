/// The one kind of random generator. Each thread has its own.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;
