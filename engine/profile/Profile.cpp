#include "engine/profile/Profile.h"
