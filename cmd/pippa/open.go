package main

type webCommands struct{}
