// SPDX-License-Identifier: GPL-2.0
/* Runs Lua in LuaJIT: compiled traces, which keep no frame pointer, and library calls. */
#include <luajit-2.1/lauxlib.h>
#include <luajit-2.1/lualib.h>

#include "work.h"

static const char script[] =
	"local sum, words = 0, {}\n"
	"for i = 1, 100000 do sum = (sum * 31 + i) % 65521 end\n"
	"for i = 1, 200 do words[i] = tostring(sum * i % 977) end\n"
	"table.sort(words)\n";

static FRAME void middle(lua_State *lua)
{
	lua_pushvalue(lua, -1);
	if (lua_pcall(lua, 0, 0, 0))
		exit(1);
}

static FRAME void outer(lua_State *lua, int ms)
{
	repeat_for(ms)
		middle(lua);
}

int main(int argc, char **argv)
{
	lua_State *lua = luaL_newstate();

	luaL_openlibs(lua);
	if (luaL_loadstring(lua, script))
		return 1;
	outer(lua, atoi(argv[argc - 1]));
	return 0;
}
