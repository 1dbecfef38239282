// Package sdl reads virtual pads back as a game does, through SDL2's game-controller API.
//
//	game := sdl.Start(t)
//	// Plug a pad and move it.
//	pad := game.AwaitPads(1)[0]
//	pad.Await(gamepad.State{Buttons: gamepad.A, LX: 12000})
//	err := pad.Rumble(haptics.Motors{Strong: 40000, Weak: 9000}, time.Second)
//	// Unplug it.
//	game.AwaitPads(0)
//
// It links SDL2, so it needs the build tag uinput. Tests that use it are named TestUinput..., and run like this:
//
//	go test -tags 'extlib uinput' -run Uinput -exec $PWD/scripts/with-uinput ./driver ./agent
package sdl
