// error: semper: a call needs one list for each of its parameters
#include <semper/model/object.hpp>

struct account {
    int balance = 0;
    void deposit(int amount) { balance += amount; }
};

const auto model = semper::object(account{}).call("deposit", &account::deposit);
